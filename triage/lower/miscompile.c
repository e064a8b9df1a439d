#include "triage/lower/miscompile.h"

#include "base/text.h"
#include "generator/build/extract.h"
#include "triage/oracle/values.h"

/* Each is established by running the module's own operation. Where it cannot be run, only the versions count.
 */
static const struct {
    const char *backend;
    const char *operations; /* globs, which take in the reduction, VP, constrained and atomic spellings */
    const char *types;      /* globs */
    const char *seen_on;    /* the major versions whose output was read */
    const char *force;
    const char *problem;
} suspects[] = {
    {"NVPTX", "*frem", "*", "15 16 19 22", "frem",
     "it is computed as x - trunc(x / y) * y, which is wrong once x / y is large"},
    {"AMDGPU", "*frem", "*", "15 16 19", "frem",
     "it is computed as x - trunc(x / y) * y, which is wrong once x / y is large"},
    {"AMDGPU", "*.pow", "*half* *float*", "15 16 19 22", "pow",
     "it is computed as exp2(y * log2(x)), which is NaN for a negative x"},
    {"SPIR-V", "*minimum", "*", "22 23", "minimum", "it becomes fmin, which drops a NaN"},
    {"SPIR-V", "*maximum", "*", "22 23", "maximum", "it becomes fmax, which drops a NaN"},
};

static bool is_suspect(size_t index, const Target *target, const Instruction *instruction)
{
    return instruction->type && g_str_equal(target_backend(target)->name, suspects[index].backend) &&
           text_has_glob(suspects[index].operations, instruction->operation) &&
           text_has_glob(suspects[index].types, instruction->type->text);
}

static void add_if_wrong(const Request *request, size_t index, const Program *alone, json_t *found)
{
    g_autoptr(Outcome) outcome = values_examine_substitute(request, alone, NULL);
    g_autofree char *major = g_strdup_printf("%d", compiler_major(request->compiler));
    bool has_run = outcome->kind == KIND_OK || outcome->kind == KIND_WRONG_CODE;
    if (has_run ? outcome->kind == KIND_OK : !text_has_word(suspects[index].seen_on, major)) {
        return;
    }
    const Instruction *instruction = FIRST_INSTRUCTION(alone);
    g_autofree char *evidence =
        has_run
            ? g_strdup_printf("on %s it %s", json_get_text(outcome->witness, "executor"), outcome->message)
            : g_strdup_printf("seen in the output of LLVM %s, and not run", major);
    json_array_append_new(found,
                          json_pack("{s:s, s:s, s:s, s:s, s:s}", "operation", instruction->operation, "type",
                                    instruction_types(instruction), "problem", suspects[index].problem,
                                    "force", suspects[index].force, "evidence", evidence));
}

json_t *miscompile_find(Compiler *compiler, const Target *target, const char *ir)
{
    json_t *found = json_array();
    Request request = compiler_request(compiler, target);
    g_autoptr(Program) module = program_parse(ir);
    g_autoptr(GHashTable) tried = text_table_new(NULL);
    for (Place at = {0}; program_next(module, &at);) {
        for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
            if (is_suspect(i, target, at.instruction) &&
                g_hash_table_add(
                    tried, g_strconcat(at.instruction->operation, instruction_types(at.instruction), NULL))) {
                g_autoptr(Program) alone =
                    extract_instruction(module, at.function, at.instruction, target_backend(target), false);
                add_if_wrong(&request, i, alone, found);
            }
        }
    }
    return found;
}
