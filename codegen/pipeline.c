/*
 * This calls LLVM's C++ interface through its exported symbols. Objects are opaque blocks, and a member or a
 * virtual function is found by looking for a known value, so that no one version's headers are built in.
 */
#include "codegen/pipeline.h"

#include "base/text.h"
#include "codegen/llvm.h"

enum {
    OBJECT_WORDS = 2048,      /* more than any of these objects has */
    VTABLE_WORDS = 256,       /* likewise */
    VTABLE_HEADER = 2,        /* words before the first function */
    OBJECT_FILE_LOWERING = 3, /* TargetMachine::getObjFileLowering(), which is inline and has no symbol */
    TWINE_EMPTY = 1,
    TWINE_C_STRING = 3,
};

typedef struct {
    const void *children[4];
    unsigned char kinds[2];
} Twine;

typedef void *(*MachineConstructor)(const void *target, const void *triple, LlvmString cpu,
                                    LlvmString features, const LlvmObject *options, LlvmOptional relocation,
                                    LlvmOptional code_model, int level, bool is_jit);
typedef bool (*AddPasses)(void *machine, void *manager, void *output, void *dwo_output, int type,
                          bool skips_verifier, void *module_info);

typedef struct {
    Pipeline pipeline;
    void *triple[16]; /* llvm::Triple */
    void *vtable[VTABLE_WORDS];
    AddPasses add_passes; /* the machine's own */
    bool is_single_use;
    bool is_spent; /* it has been used and is for single use, or an error has left it in mid-run */
} Entry;

/* Of the pipeline_emit() that is running. */
static const Entry *emitting;
static Emission emission_wanted;

static LlvmString string_of(const char *text)
{
    return (LlvmString){text ? text : "", text ? strlen(text) : 0};
}

static size_t find_word(void *const *words, const void *wanted)
{
    size_t index = 0;
    while (words[index] != wanted) {
        index++;
        g_assert(index < VTABLE_WORDS);
    }
    return index;
}

static void **vtable_of(const void *object)
{
    return *(void **const *)object;
}

EmitType pipeline_flagged_type(void)
{
    return (EmitType)llvm.flagged_file_type();
}

/* LLVMTargetHasTargetMachine() tests just that member of llvm::Target. */
static MachineConstructor find_constructor(LLVMTargetRef target)
{
    void *probe[VTABLE_WORDS] = {0};
    size_t index = 0;
    while (probe[index] = probe, !llvm.TargetHasTargetMachine((LLVMTargetRef)probe)) {
        index++;
    }
    return (MachineConstructor)((void **)target)[index];
}

static LlvmOptional relocation_model(const char *name)
{
    static const char *const names[] = {"static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"};
    for (int model = 0; name && model < (int)G_N_ELEMENTS(names); model++) {
        if (g_str_equal(name, names[model])) {
            return (LlvmOptional){model, true};
        }
    }
    return (LlvmOptional){0};
}

/* Stands in for the machine's addPassesToEmitFile(), to do what llc does before and after that call. */
static bool add_passes_as_llc(void *machine, void *manager, void *output, void *dwo_output, int type,
                              bool skips_verifier, void *module_info)
{
    (void)type, (void)skips_verifier;
    void *library_info = llvm.allocate(sizeof(LlvmObject));
    llvm.construct_library_info(library_info, (const void *)emitting->triple);
    llvm.add_pass(manager, library_info);

    module_info = llvm.allocate(OBJECT_WORDS * sizeof(void *));
    llvm.construct_module_info(module_info, machine);
    if (emitting->add_passes(machine, manager, output, dwo_output, (int)emission_wanted.type, false,
                             module_info)) {
        return true;
    }

    /* The assembly printer would do this, but -stop-after leaves it out. The MCContext follows the machine.
     */
    void **members = (void **)module_info;
    void *context = (void *)(members + find_word(members, machine) + 1);
    void *lowering = ((void *(*)(void *))vtable_of(machine)[OBJECT_FILE_LOWERING])(machine);
    size_t initialize = find_word(llvm.lowering_vtable + VTABLE_HEADER, llvm.initialize_lowering);
    ((void (*)(void *, void *, void *))vtable_of(lowering)[initialize])(lowering, context, machine);
    return false;
}

/* It reads past the end of the machine's table of virtual functions, within the library's data. */
static void intercept_add_passes(Entry *entry)
{
    void *machine = entry->pipeline.machine;
    memcpy((void *)entry->vtable, (void *)(vtable_of(machine) - VTABLE_HEADER), sizeof entry->vtable);
    size_t slot = find_word(llvm.machine_vtable, llvm.add_passes);
    entry->add_passes = (AddPasses)entry->vtable[slot];
    entry->vtable[slot] = (void *)add_passes_as_llc;
    *(void ***)machine = entry->vtable + VTABLE_HEADER;
}

static Entry *new_entry(const Target *target, LlvmOptional code_model, char **problem)
{
    char *triple = llvm.NormalizeTargetTriple(target->triple);
    LLVMTargetRef found = NULL;
    char *message = NULL;
    if (llvm.GetTargetFromTriple(triple, &found, &message) || !llvm.TargetHasTargetMachine(found)) {
        *problem = g_strdup(message ? message : "this target has no code generator");
        llvm.DisposeMessage(message);
        llvm.DisposeMessage(triple);
        return NULL;
    }
    Entry *entry = g_new0(Entry, 1);
    entry->is_single_use = target_backend(target)->keeps_state;
    llvm.construct_triple((void *)entry->triple, &(Twine){{triple}, {TWINE_C_STRING, TWINE_EMPTY}});
    const LlvmObject options = llvm.flagged_options((const void *)entry->triple);
    LLVMTargetMachineRef machine = find_constructor(found)(
        found, (const void *)entry->triple, string_of(target->cpu), string_of(target->features), &options,
        relocation_model(target->relocation), code_model,
        target->level ? target->level[0] - '0' : LLVMCodeGenLevelDefault, false);
    LLVMTargetDataRef layout = llvm.CreateTargetDataLayout(machine);
    entry->pipeline = (Pipeline){machine, triple, llvm.CopyStringRepOfTargetData(layout)};
    llvm.DisposeTargetData(layout);
    intercept_add_passes(entry);
    return entry;
}

static void free_entry(gpointer data)
{
    Pipeline *pipeline = data;
    llvm.DisposeTargetMachine(pipeline->machine);
    llvm.DisposeMessage(pipeline->triple);
    llvm.DisposeMessage(pipeline->layout);
    g_free(data);
}

/* Making a machine and its subtarget costs more than compiling a small module. */
Pipeline *pipeline_find(const Target *target, LLVMModuleRef module, char **problem)
{
    static GHashTable *entries;
    entries = entries ? entries : text_table_new(free_entry);
    LlvmOptional code_model = llvm.flagged_code_model();
    code_model = code_model.is_set || !module ? code_model : llvm.module_code_model(module);
    g_autofree char *flags = target_command_line(target);
    g_autofree char *key = g_strdup_printf("%d %s", code_model.is_set ? code_model.value : -1, flags);
    Entry *entry = g_hash_table_lookup(entries, key);
    if (!entry || entry->is_spent) {
        entry = new_entry(target, code_model, problem);
        if (!entry) {
            return NULL;
        }
        g_hash_table_replace(entries, g_steal_pointer(&key), entry);
    }
    return &entry->pipeline;
}

void pipeline_apply_flags(const Target *target, LLVMModuleRef module)
{
    if (llvm.set_attributes) {
        llvm.set_attributes(string_of(target->cpu), string_of(target->features), module);
    } else {
        llvm.set_tuned_attributes(module, string_of(target->cpu), string_of(target->features),
                                  string_of(NULL));
    }
}

LLVMMemoryBufferRef pipeline_emit(Pipeline *pipeline, LLVMModuleRef module, Emission emission)
{
    Entry *entry = (Entry *)pipeline;
    entry->is_spent = true;
    emitting = entry;
    emission_wanted = emission;
    llvm.SetTargetMachineAsmVerbosity(pipeline->machine, emission.is_verbose);
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    if (llvm.TargetMachineEmitToMemoryBuffer(pipeline->machine, module, LLVMAssemblyFile, &message,
                                             &buffer)) {
        llvm.DisposeMessage(message);
        llvm.DisposeMemoryBuffer(g_steal_pointer(&buffer));
    }
    entry->is_spent = entry->is_single_use;
    return buffer;
}
