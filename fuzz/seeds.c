#include "fuzz/seeds.h"

#include "base/file.h"
#include "base/text.h"
#include "codegen/module.h"
#include "fuzz/state.h"
#include "triage/input/source.h"

#include <stdio.h>

/* Returns false only on an error. */
static bool offer(Source *source, TargetState *state, bool *is_taken, GError **error)
{
    const FuzzTarget *fuzz_target = state->fuzz_target;
    bool has_own_target =
        source_choose_target(source, fuzz_target->compiler, &(Target){0}, NULL) || source->target.triple;
    if (has_own_target && target_backend(&source->target) != target_backend(&fuzz_target->target)) {
        return true;
    }
    /* Debug information would only make each mutant slower. */
    g_autoptr(json_t) arguments = json_pack("{s:b}", "strip", true);
    g_autoptr(Outcome) outcome = compiler_run(fuzz_target->compiler, &fuzz_target->target, module_read_job,
                                              arguments, source->bytes, 0);
    if (outcome->kind != KIND_OK) {
        source->target = fuzz_target->target;
        return source_read(source, fuzz_target->compiler, error);
    }
    /* The campaign chooses the CPU. */
    g_ptr_array_add(state->seeds, text_replace(outcome_text(outcome),
                                               "\"target-(?:cpu|features)\"=\"[^\"]*\"", "nounwind"));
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
