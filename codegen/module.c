#include "codegen/module.h"

#include "codegen/coverage.h"
#include "codegen/file.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* With no name, LLVM leaves the line out of a parser's error. */
#define BUFFER_NAME "input"

typedef struct {
    LLVMTargetMachineRef handle;
    char *triple;
    char *layout;
    bool is_used;
} Machine;

static LLVMRelocMode relocation_mode(const char *name)
{
    static const char *const names[] = {
        [LLVMRelocStatic] = "static", [LLVMRelocPIC] = "pic",   [LLVMRelocDynamicNoPic] = "dynamic-no-pic",
        [LLVMRelocROPI] = "ropi",     [LLVMRelocRWPI] = "rwpi", [LLVMRelocROPI_RWPI] = "ropi-rwpi"};
    for (size_t mode = LLVMRelocStatic; name && mode < G_N_ELEMENTS(names); mode++) {
        if (g_str_equal(name, names[mode])) {
            return (LLVMRelocMode)mode;
        }
    }
    return LLVMRelocDefault;
}

static Machine *new_machine(Job *job)
{
    const Target *target = job->target;
    char *triple = llvm.NormalizeTargetTriple(target->triple);
    LLVMTargetRef found = NULL;
    char *message = NULL;
    if (llvm.GetTargetFromTriple(triple, &found, &message)) {
        job_fail(job, KIND_INVALID, message);
        llvm.DisposeMessage(message);
        llvm.DisposeMessage(triple);
        return NULL;
    }
    Machine *machine = g_new0(Machine, 1);
    machine->triple = triple;
    machine->handle = llvm.CreateTargetMachine(
        found, triple, target->cpu ? target->cpu : "", target->features ? target->features : "",
        target->level ? (LLVMCodeGenOptLevel)(target->level[0] - '0') : LLVMCodeGenLevelDefault,
        relocation_mode(target->relocation), LLVMCodeModelDefault);
    LLVMTargetDataRef layout = llvm.CreateTargetDataLayout(machine->handle);
    machine->layout = llvm.CopyStringRepOfTargetData(layout);
    llvm.DisposeTargetData(layout);
    return machine;
}

static void free_machine(gpointer data)
{
    Machine *machine = data;
    llvm.DisposeTargetMachine(machine->handle);
    llvm.DisposeMessage(machine->triple);
    llvm.DisposeMessage(machine->layout);
    g_free(machine);
}

/* Making a machine and its subtarget costs more than compiling a small module, so they are kept. */
static Machine *find_machine(Job *job)
{
    static GHashTable *machines;
    if (!machines) {
        machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_machine);
    }
    g_autofree char *key = target_command_line(job->target);
    Machine *machine = g_hash_table_lookup(machines, key);
    if (machine && !(machine->is_used && target_backend(job->target)->needs_new_machine)) {
        return machine;
    }
    machine = new_machine(job);
    if (machine) {
        g_hash_table_replace(machines, g_steal_pointer(&key), machine);
    }
    return machine;
}

/* The layout decides alignments and address spaces during parsing, so it takes the place of the text's own.
 */
static GString *text_with_layout(const char *input, const char *layout)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "target datalayout = \"%s\"\n%s", layout, input);
    for (char *own = text->str; (own = strstr(own, "\ntarget datalayout"));) {
        *++own = ';';
    }
    return text;
}

static void fail_to_parse(Job *job, const char *message, bool has_extra_line)
{
    message += g_str_has_prefix(message, BUFFER_NAME) ? strlen(BUFFER_NAME) : 0;
    char *rest = NULL;
    long line = message[0] == ':' ? strtol(message + 1, &rest, 10) : 0;
    g_autofree char *placed = line > 0 ? g_strdup_printf("%ld%s", line - has_extra_line, rest) : NULL;
    job_fail(job, KIND_INVALID, placed ? placed : message + strspn(message, ": "));
    json_object_set_new(job->result, "unreadable", json_true());
}

LLVMModuleRef module_parse(Job *job)
{
    guard_set_reading(true);
    const Machine *machine = job->target ? find_machine(job) : NULL;
    if (job->target && !machine) {
        return NULL;
    }
    bool is_bitcode = file_is_bitcode(job->input);
    g_autoptr(GString) text = machine && !is_bitcode ? text_with_layout(job->input, machine->layout) : NULL;
    LLVMMemoryBufferRef buffer = llvm.CreateMemoryBufferWithMemoryRangeCopy(
        text ? text->str : job->input, text ? text->len : job->input_size, BUFFER_NAME);
    LLVMContextRef context = guard_new_context();
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (llvm.ParseIRInContext(context, buffer, &module, &message)) {
        fail_to_parse(job, message, text != NULL);
        llvm.DisposeMessage(message);
        llvm.ContextDispose(context);
        return NULL;
    }
    if (machine) {
        llvm.SetTarget(module, machine->triple);
        llvm.SetDataLayout(module, machine->layout);
    }
    if (llvm.VerifyModule(module, LLVMReturnStatusAction, &message)) {
        job_fail(job, KIND_INVALID, message);
        module_dispose(g_steal_pointer(&module));
    }
    llvm.DisposeMessage(message);
    guard_set_reading(false);
    return module;
}

void module_dispose(LLVMModuleRef module)
{
    LLVMContextRef context = llvm.GetModuleContext(module);
    llvm.DisposeModule(module);
    llvm.ContextDispose(context);
}

void module_print(LLVMModuleRef module, GString *text)
{
    char *printed = llvm.PrintModuleToString(module);
    for (const char *line = printed; *line;) {
        const char *end = strchrnul(line, '\n');
        g_string_append_len(text, line, end - line);
        const char *name =
            g_str_has_prefix(line, "declare ") ? g_strstr_len(line, end - line, "@llvm.") : NULL;
        unsigned id = name ? llvm.LookupIntrinsicID(name + 1, strcspn(name + 1, "(")) : 0;
        if (id) {
            LlvmString base = llvm.intrinsic_name(id);
            g_string_append_printf(text, " ; %.*s", (int)base.length, base.start);
        }
        g_string_append_c(text, '\n');
        line = end + (*end != '\0');
    }
    llvm.DisposeMessage(printed);
}

static char *get_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute =
        llvm.GetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *value = attribute ? llvm.GetStringAttributeValue(attribute, &length) : NULL;
    return length ? g_strndup(value, length) : NULL;
}

static void set_attribute(LLVMModuleRef module, LLVMValueRef function, const char *key, const char *value)
{
    llvm.AddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        llvm.CreateStringAttribute(llvm.GetModuleContext(module), key, strlen(key), value, strlen(value)));
}

/* As in llc: a function's own CPU wins, and -mattr is added to its own features. */
static void apply_target(LLVMModuleRef module, LLVMValueRef function, const Target *target)
{
    g_autofree char *cpu = get_attribute(function, "target-cpu");
    if (!cpu && target->cpu && *target->cpu) {
        set_attribute(module, function, "target-cpu", target->cpu);
    }
    if (target->features && *target->features) {
        g_autofree char *own = get_attribute(function, "target-features");
        g_autofree char *all = own ? g_strjoin(",", own, target->features, NULL) : g_strdup(target->features);
        set_attribute(module, function, "target-features", all);
    }
}

/* An unknown llvm.* function verifies, and compiles to a call that no linker can resolve. */
static void check_intrinsics(Job *job, LLVMModuleRef module, const char *assembly, size_t size)
{
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        size_t length = 0;
        const char *name = llvm.GetValueName2(function, &length);
        if (length && g_str_has_prefix(name, "llvm.") && !llvm.GetIntrinsicID(function) &&
            llvm.GetFirstUse(function) && memmem(assembly, size, name, length)) {
            g_autofree char *message =
                g_strdup_printf("%s is not an intrinsic of this LLVM, and compiles to a plain call", name);
            job_fail(job, KIND_BAD_OUTPUT, message);
            return;
        }
    }
}

/* The assembly printer ends each function with a remark on its size, which nothing switches off. */
static void note_progress(LLVMDiagnosticInfoRef remark, void *context)
{
    Job *job = context;
    char *text = llvm.GetDiagInfoDescription(remark);
    if (g_str_has_suffix(text, " instructions in function")) {
        size_t length = 0;
        json_array_append_new(job->progress,
                              json_text(llvm.GetValueName2((LLVMValueRef)guard_current_function(), &length)));
    }
    llvm.DisposeMessage(text);
}

void module_compile_job(Job *job)
{
    /* malloc fills new memory with the complement of this byte. */
    mallopt(M_PERTURB, json_is_true(json_object_get(job->arguments, "zeroed")) ? 0xFF : 0);
    LLVMModuleRef module = module_parse(job);
    if (!module) {
        return;
    }
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        if (!llvm.GetIntrinsicID(function)) {
            apply_target(module, function, job->target);
        }
    }
    bool wants_coverage = json_is_true(json_object_get(job->arguments, "coverage"));
    coverage_begin(wants_coverage ? module : NULL, job->output);
    if (json_is_true(json_object_get(job->arguments, "progress"))) {
        guard_listen_for_remarks(note_progress, job);
    }
    Machine *machine = find_machine(job);
    machine->is_used = true;
    bool wants_object = json_is_true(json_object_get(job->arguments, "object"));
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    if (llvm.TargetMachineEmitToMemoryBuffer(
            machine->handle, module, wants_object ? LLVMObjectFile : LLVMAssemblyFile, &message, &buffer)) {
        job_fail(job, KIND_FATAL, message);
        llvm.DisposeMessage(message);
    } else {
        const char *assembly = llvm.GetBufferStart(buffer);
        size_t size = llvm.GetBufferSize(buffer);
        check_intrinsics(job, module, assembly, size);
        if (wants_coverage) {
            coverage_end(assembly, size);
        } else if (wants_object || json_is_true(json_object_get(job->arguments, "assembly"))) {
            g_string_append_len(job->output, assembly, (gssize)size);
        }
    }
    llvm.DisposeMemoryBuffer(buffer);
    module_dispose(module);
}

void module_read_job(Job *job)
{
    LLVMModuleRef module = module_parse(job);
    if (module) {
        guard_set_reading(true);
        if (json_is_true(json_object_get(job->arguments, "strip"))) {
            llvm.StripModuleDebugInfo(module);
        }
        module_print(module, job->output);
        module_dispose(module);
    }
}

void module_describe_target_job(Job *job)
{
    Machine *machine = new_machine(job);
    if (machine) {
        json_object_set_new(job->result, "layout", json_text(machine->layout));
        free_machine(machine);
    }
}
