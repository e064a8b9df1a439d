#include "triage/oracle/oracle.h"

#include "base/text.h"
#include "triage/oracle/validator.h"

/* Asked in this order, after `compile`. */
static const Oracle oracles[] = {
    {"validator", validator_applies, validator_find_obstacle, validator_examine},
};

unsigned oracle_bit(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(oracles); i++) {
        if (g_strcmp0(name, oracles[i].name) == 0) {
            return 1U << i;
        }
    }
    return 0;
}

bool oracle_choose(const char *names, Request *request, GError **error)
{
    g_auto(GStrv) words = g_regex_split(text_regex(" *, *"), names, 0);
    request->oracles = 0;
    for (char **word = words; *word; word++) {
        if (!oracle_bit(*word) && !text_has_word(ORACLE_COMPILE " all none", *word)) {
            g_autoptr(GString) known = g_string_new(ORACLE_COMPILE);
            for (size_t i = 0; i < G_N_ELEMENTS(oracles); i++) {
                g_string_append_printf(known, ", %s", oracles[i].name);
            }
            return error_set(error, "there is no oracle '%s'; choose from %s, all and none", *word,
                             known->str);
        }
        request->oracles |= oracle_bit(*word);
        for (size_t i = 0; request->target.triple && g_str_equal(*word, "all") && i < G_N_ELEMENTS(oracles);
             i++) {
            request->oracles |= (unsigned)oracles[i].applies(&request->target) << i;
        }
    }
    return true;
}

Request oracle_request_for(Compiler *compiler, const Case *one)
{
    Request request = compiler_request(compiler, &one->target);
    request.oracles = oracle_bit(one->oracle);
    return request;
}

Outcome *oracle_ask_bytes(const Request *request, GBytes *module)
{
    g_autoptr(Outcome) compiled = request_compile(request, module);
    for (size_t i = 0; compiled->kind == KIND_OK && i < G_N_ELEMENTS(oracles); i++) {
        if (!(request->oracles >> i & 1)) {
            continue;
        }
        g_autofree char *obstacle = oracles[i].find_obstacle(request);
        g_autoptr(Outcome) outcome =
            obstacle ? outcome_new(KIND_INVALID, obstacle) : oracles[i].examine(request, module);
        if (outcome->kind != KIND_OK) {
            outcome->oracle = oracles[i].name;
            return g_steal_pointer(&outcome);
        }
    }
    return g_steal_pointer(&compiled);
}

Outcome *oracle_ask(const Request *request, const char *ir)
{
    g_autoptr(GBytes) module = g_bytes_new_static(ir, strlen(ir));
    return oracle_ask_bytes(request, module);
}

bool oracle_gave_no_answer(const Outcome *outcome)
{
    return outcome->kind == KIND_INVALID && oracle_bit(outcome->oracle);
}
