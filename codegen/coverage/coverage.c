#include "codegen/coverage/coverage.h"

#include "codegen/guard.h"

#include "codegen/llvm.h"

extern const CoverageSource coverage_matcher, coverage_opcodes, coverage_blocks;
static const CoverageSource *const sources[SOURCE_COUNT] = {&coverage_matcher, &coverage_opcodes,
                                                            &coverage_blocks};

guint8 coverage_seen[COVERAGE_BLOCKS];
GPtrArray *coverage_function_names;
static GPtrArray *functions;
static GArray *seen; /* of guint32 */
static GString *output;

CoverageSourceId coverage_source_of(guint32 feature)
{
    CoverageSourceId source = SOURCE_COUNT - 1;
    while (source > 0 && feature < sources[source]->first) {
        source--;
    }
    return source;
}

const char *coverage_source_name(CoverageSourceId source)
{
    return sources[source]->name;
}

const char *coverage_source_unit(CoverageSourceId source)
{
    return sources[source]->unit;
}

bool coverage_is_recording(void)
{
    return output != NULL;
}

void coverage_report(CoverageHit hit)
{
    if (hit.feature < COVERAGE_BLOCKS) {
        g_array_append_val(seen, hit.feature);
    }
    if (output) {
        g_string_append_len(output, (const char *)&hit, sizeof hit);
    }
}

guint32 coverage_current_function(void)
{
    guint index = 0;
    if (functions->len > 1) {
        g_ptr_array_find(functions, guard_current_function(), &index);
    }
    return index;
}

json_t *coverage_attach(const Target *target, void (*exercise)(const Target *target, bool is_measured))
{
    json_t *problems = json_array();
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        json_array_append_new(problems,
                              json_text(sources[i]->attach ? sources[i]->attach(target, exercise) : NULL));
    }
    return problems;
}

void coverage_begin(LLVMModuleRef module, GString *destination)
{
    if (!seen) {
        seen = g_array_new(FALSE, FALSE, sizeof(guint32));
        functions = g_ptr_array_new();
        coverage_function_names = g_ptr_array_new_with_free_func(g_free);
    }
    output = NULL;
    g_ptr_array_set_size(functions, 0);
    g_ptr_array_set_size(coverage_function_names, 0);
    if (!module) {
        return;
    }
    for (guint i = 0; i < seen->len; i++) {
        coverage_seen[g_array_index(seen, guint32, i)] = 0;
    }
    g_array_set_size(seen, 0);
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        if (sources[i]->begin) {
            sources[i]->begin(module);
        }
    }
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        size_t length = 0;
        if (!llvm.IsDeclaration(function)) {
            g_ptr_array_add(functions, function);
            g_ptr_array_add(coverage_function_names, g_strdup(llvm.GetValueName2(function, &length)));
        }
    }
    output = destination;
}

void coverage_end(const char *assembly, size_t size)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        if (sources[i]->end) {
            sources[i]->end(assembly, size);
        }
    }
    output = NULL;
}
