#include "triage/evidence/first_pass.h"

#include "triage/oracle/oracle.h"
#include "triage/oracle/values.h"

enum {
    MOST_PASSES = 1024
};

/* Sets *pass to the last that ran, if the code is wrong. */
static FailureKind try_with(Request request, const Program *program, unsigned passes, char **pass)
{
    request.limits.pass_limit = passes + 1;
    g_autoptr(Outcome) outcome = values_examine_substitute(&request, program, NULL);
    if (outcome->kind == KIND_WRONG_CODE) {
        g_free(*pass);
        *pass = g_strdup(json_get_text(outcome->result, "last_pass"));
    }
    return outcome->kind;
}

void first_pass_find(Compiler *compiler, Case *one)
{
    if (!one->witness || compiler_is_llc(compiler) || g_strcmp0(one->target.level, "0") == 0) {
        return;
    }
    Request request = oracle_request_for(compiler, one);
    g_autoptr(Program) program = program_parse(one->ir);
    g_autofree char *pass = NULL;
    FailureKind kind = try_with(request, program, 0, &pass);
    if (kind == KIND_WRONG_CODE) {
        json_object_set_new(one->witness, "first_pass", json_string(""));
        return;
    }
    unsigned right = 0;
    unsigned wrong = MOST_PASSES;
    while ((kind == KIND_OK || kind == KIND_WRONG_CODE) && wrong - right > 1) {
        unsigned middle = (right + wrong) / 2;
        kind = try_with(request, program, middle, &pass);
        *(kind == KIND_OK ? &right : &wrong) = middle;
    }
    if (pass && (kind == KIND_OK || kind == KIND_WRONG_CODE)) {
        json_object_set_new(one->witness, "first_pass", json_text(pass));
    }
}
