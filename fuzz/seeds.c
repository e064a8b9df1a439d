#include "fuzz/seeds.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "codegen/module.h"
#include "fuzz/state.h"
#include "ir/simplify.h"
#include "triage/evidence/clang.h"
#include "triage/input/source.h"

#include <stdio.h>

enum {
    LONGEST_FUNCTION = 200, /* instructions */
};

/* Debug information would only make each mutant slower, and the campaign chooses the CPU. NULL if it is
 * invalid. */
static char *read_plainly(const FuzzTarget *fuzz_target, GBytes *module)
{
    g_autoptr(json_t) arguments = json_pack("{s:b}", "strip", true);
    g_autoptr(Outcome) outcome =
        compiler_run(fuzz_target->compiler, &fuzz_target->target, module_read_job, arguments, module, 0);
    return outcome->kind == KIND_OK
               ? text_replace(outcome_text(outcome), "\"target-(?:cpu|features)\"=\"[^\"]*\"", "nounwind")
               : NULL;
}

/* Returns false only on an error. */
static bool offer(Source *source, TargetState *state, bool *is_taken, GError **error)
{
    const FuzzTarget *fuzz_target = state->fuzz_target;
    bool has_own_target =
        source_choose_target(source, fuzz_target->compiler, &(Target){0}, NULL) || source->target.triple;
    if (has_own_target && target_backend(&source->target) != target_backend(&fuzz_target->target)) {
        return true;
    }
    char *ir = read_plainly(fuzz_target, source->bytes);
    if (!ir) {
        source->target = fuzz_target->target;
        return source_read(source, fuzz_target->compiler, error);
    }
    g_ptr_array_add(state->seeds, ir);
    *is_taken = true;
    return true;
}

bool seeds_load(char *const *paths, GPtrArray *states, GError **error)
{
    g_auto(GStrv) files = file_find_modules(paths, error);
    for (char **file = files; file && *file; file++) {
        bool is_taken = false;
        g_autoptr(Source) source = source_open(*file, error);
        for (guint i = 0; i < states->len; i++) {
            if (!source || !offer(source, states->pdata[i], &is_taken, error)) {
                return false;
            }
        }
        if (!is_taken) {
            fprintf(stderr, "%s: not used: it is for none of this campaign's targets\n", *file);
        }
    }
    return files != NULL;
}

static void add_functions(const char *ir, GPtrArray *programs)
{
    g_autoptr(Program) module = program_parse(ir);
    simplify_drop_metadata(module);
    for (guint i = 0; i < module->functions->len; i++) {
        g_autoptr(Program) alone = simplify_function_alone(module, PROGRAM_FUNCTION(module, i));
        if (program_instruction_count(alone) <= LONGEST_FUNCTION) {
            g_ptr_array_add(programs, g_steal_pointer(&alone));
        }
    }
}

GPtrArray *seeds_list_functions(const TargetState *state)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < state->seeds->len; i++) {
        add_functions(state->seeds->pdata[i], programs);
    }
    const FuzzTarget *fuzz_target = state->fuzz_target;
    g_autofree char *samples = process_installed_path("lib/isel-triage/samples.c");
    for (const char *level = "2s"; *level && !target_backend(&fuzz_target->target)->has_only_kernels;
         level++) {
        g_autoptr(GBytes) module = clang_emit_ir(samples, &fuzz_target->target,
                                                 compiler_major(fuzz_target->compiler), (char[]){*level, 0});
        g_autofree char *ir = module ? read_plainly(fuzz_target, module) : NULL;
        add_functions(ir ? ir : "", programs);
    }
    return programs;
}
