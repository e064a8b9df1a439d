#include "triage/input/mismatch.h"

#include "base/text.h"
#include "generator/catalogue/trial.h"
#include "ir/scan.h"

#include <string.h>

static void declare_job(Job *job)
{
    unsigned id = llvm.LookupIntrinsicID(job->input, job->input_size);
    if (id) {
        g_auto(Trial) trial = {0};
        trial_begin(&trial, NULL, id);
        g_autofree char *signature = trial_signature(&trial);
        g_string_append(job->output, signature ? signature : "");
    }
}

char *mismatch_explain(Compiler *compiler, const char *message, const char *module_text)
{
    if (!text_matches(
            message,
            "(?i)Intrinsic has incorrect|invalid intrinsic signature|Intrinsic was not defined with var")) {
        return NULL;
    }
    g_autofree char *name = text_capture(message, "@(llvm\\.[\\w.]+)");
    if (!name) {
        return NULL;
    }
    g_autoptr(GBytes) input = g_bytes_new(name, strlen(name));
    g_autoptr(Outcome) outcome = compiler_run(compiler, NULL, declare_job, NULL, input, 0);
    g_autofree char *own = scan_declaration(module_text, name);
    if (!*outcome_text(outcome)) {
        return NULL;
    }
    return g_strdup_printf("The module has:\n  %s\nLLVM %s has:\n  %s", own ? own : name,
                           compiler_version(compiler), outcome_text(outcome));
}
