#include "triage/lower/miscompile.h"

#include "base/text.h"
#include "triage/lower/expand.h"

enum {
    STILL = G_MAXINT
};

static const struct {
    const char *backend;
    const char *operations; /* globs, which take in the reduction, VP, constrained and atomic spellings */
    const char *types;      /* globs */
    int last_major;
    const char *force;
    const char *problem;
} rules[] = {
    {"NVPTX", "*frem", "*", STILL, "frem",
     "it is computed as x - trunc(x / y) * y, which is wrong once x / y is large"},
    {"AMDGPU", "*frem", "*", 21, "frem",
     "it is computed as x - trunc(x / y) * y, which is wrong once x / y is large"},
    {"AMDGPU", "*.pow", "*half* *float*", STILL, "pow",
     "it is computed as exp2(y * log2(x)), which is NaN for a negative x"},
    {"SPIR-V", "*minimum", "*", STILL, "minimum", "it becomes fmin, which drops a NaN"},
    {"SPIR-V", "*maximum", "*", STILL, "maximum", "it becomes fmax, which drops a NaN"},
};

json_t *miscompile_find(Compiler *compiler, const Target *target, const char *ir)
{
    json_t *found = json_array();
    g_autoptr(json_t) survey = expand_survey(compiler, target, ir);
    for (size_t i = 0; i < json_array_size(survey); i++) {
        const char *operation = json_get_text(json_array_get(survey, i), "operation");
        const char *type = json_get_text(json_array_get(survey, i), "type");
        for (size_t r = 0; r < G_N_ELEMENTS(rules); r++) {
            if (g_str_equal(target_backend(target)->name, rules[r].backend) &&
                text_has_glob(rules[r].operations, operation) && text_has_glob(rules[r].types, type) &&
                compiler_major(compiler) <= rules[r].last_major) {
                json_array_append_new(found,
                                      json_pack("{s:s, s:s, s:s, s:s}", "operation", operation, "type", type,
                                                "problem", rules[r].problem, "force", rules[r].force));
            }
        }
    }
    return found;
}
