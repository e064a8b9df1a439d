#include "codegen/coverage/coverage.h"

#include "codegen/coverage/debugify.h"
#include "codegen/module.h"

#include <string.h>

static guint8 seen[COVERAGE_FEATURES];
static GArray *hits;
static GPtrArray *functions;
static GPtrArray *names;

static GString *output;
static bool is_studying;

static void record(CoverageHit hit)
{
    g_array_append_val(hits, hit);
    g_string_append_len(output, (const char *)&hit, sizeof hit);
}

static void on_first_hit(uint32_t position, const void *node)
{
    if (is_studying) {
        debugify_study_node(node);
    }
    CoverageHit hit = {position, 0, debugify_read(node)};
    if (functions->len > 1) {
        g_ptr_array_find(functions, guard_current_function(), &hit.function);
    }
    record(hit);
}

/* It is long enough to be marked. */
static void compile_sample(void *context)
{
    const Target *target = context;
    const Backend *backend = target_backend(target);
    g_autofree char *sample = g_strdup_printf(
        "define %s void @f(i32 %%a, i32 %%b, ptr addrspace(%d) %%p) {\n  %%c = add i32 %%a, %%b\n"
        "  %%d = xor i32 %%c, %%b\n  store i32 %%d, ptr addrspace(%d) %%p\n  ret void\n}\n",
        backend->has_only_kernels ? backend->kernel_convention : "", backend->is_gpu, backend->is_gpu);
    g_autoptr(json_t) result = json_object();
    g_autoptr(json_t) arguments = json_pack("{s:b}", "coverage", is_studying);
    g_autoptr(GString) unread = g_string_new(NULL);
    module_compile_job(&(Job){target, arguments, sample, strlen(sample), result, unread});
}

static void exercise(void *context)
{
    guard_attempt(compile_sample, context);
}

const char *coverage_install(const Target *target)
{
    if (target_uses_global_isel(target)) {
        return "GlobalISel has no matcher table";
    }
    /* At -O0 FastISel would select the sample without the table. */
    Target optimizing = *target;
    optimizing.level = NULL;
    const char *why_not = NULL;
    if (!matcher_install(llvm.handle, seen, on_first_hit, exercise, &optimizing, &why_not)) {
        return why_not;
    }
    is_studying = true;
    exercise(&optimizing);
    is_studying = false;
    return NULL;
}

void coverage_begin(LLVMModuleRef module, GString *destination)
{
    if (!hits) {
        hits = g_array_new(FALSE, FALSE, sizeof(CoverageHit));
        functions = g_ptr_array_new();
        names = g_ptr_array_new_with_free_func(g_free);
    }
    g_ptr_array_set_size(functions, 0);
    g_ptr_array_set_size(names, 0);
    if (!module) {
        return;
    }
    for (guint i = 0; i < hits->len; i++) {
        seen[g_array_index(hits, CoverageHit, i).feature] = 0;
    }
    g_array_set_size(hits, 0);
    output = destination;
    if (is_studying || debugify_can_be_read()) {
        debugify_apply(module);
    }
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        size_t length = 0;
        if (!llvm.IsDeclaration(function)) {
            g_ptr_array_add(functions, function);
            g_ptr_array_add(names, g_strdup(llvm.GetValueName2(function, &length)));
        }
    }
}

/* "name:" in most assemblers, "name(" in PTX. SPIR-V has no names there, so its functions are counted. */
static bool starts_function(const char *line, size_t length, const char *name)
{
    if (memmem(line, length, "= OpFunction ", strlen("= OpFunction "))) {
        return true;
    }
    const char *at = g_ascii_isspace(*line) ? NULL : memmem(line, length, name, strlen(name));
    return at && at + strlen(name) < line + length && strchr(":(", at[strlen(name)]);
}

/* A hash of the line's mnemonic, or 0 if it is no instruction. */
static guint32 hash_mnemonic(const char *line, const char *end)
{
    const char *at = line;
    while (at < end && g_ascii_isspace(*at)) {
        at++;
    }
    const char *assignment = at < end && *at == '%' ? memchr(at, '=', end - at) : NULL;
    at = assignment ? assignment + 2 : at;
    if (at == line || at >= end || !g_ascii_isalpha(*at)) {
        return 0;
    }
    /* SPIR-V's operands are all numbers, but for words that belong to the operation. */
    guint32 hash = 2166136261U;
    for (; at < end && *at != '"' && (assignment || !g_ascii_isspace(*at)); at++) {
        if (!assignment || g_ascii_isalpha(*at)) {
            hash = (hash ^ (guint8)*at) * 16777619U;
        }
    }
    return hash | 1U << 31;
}

void coverage_end(const char *assembly, size_t size)
{
    guint started = 0;
    for (const char *line = assembly, *end; line < assembly + size; line = end + 1) {
        end = memchr(line, '\n', assembly + size - line);
        end = end ? end : assembly + size;
        if (started < names->len && starts_function(line, end - line, names->pdata[started])) {
            started++;
        }
        guint32 hash = hash_mnemonic(line, end);
        CoverageHit hit = {COVERAGE_MATCHER + hash % (COVERAGE_FEATURES - COVERAGE_MATCHER),
                           MAX(started, 1) - 1};
        if (hash && !seen[hit.feature]) {
            seen[hit.feature] = 1;
            record(hit);
        }
    }
}
