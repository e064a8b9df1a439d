#include "triage/oracle/oracle.h"

#include "base/text.h"
#include "triage/oracle/validator.h"
#include "triage/oracle/values.h"
#include "values/execute/executor.h"

static bool writes_objects(const Target *target)
{
    return !target_backend(target)->lacks_objects;
}

/* Asked in this order, after `compile`: what users meet comes first. */
static const Oracle oracles[ORACLE_COUNT] = {
    {"object", 3, writes_objects, .flag = "-filetype=obj"},
    {"validator", 5, validator_applies, validator_find_obstacle, validator_examine},
    {"verifier", 4, .flag = "-verify-machineinstrs"},
    {ORACLE_VALUES, 22, executor_exists, values_find_obstacle, values_examine},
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

const char *oracle_name(unsigned index)
{
    return oracles[index].name;
}

unsigned oracle_weight(unsigned index)
{
    return oracles[index].weight;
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
            request->oracles |= (unsigned)(!oracles[i].applies || oracles[i].applies(&request->target)) << i;
        }
    }
    return true;
}

Request oracle_request_for(Compiler *compiler, const Case *one)
{
    Request request = compiler_request(compiler, &one->target);
    request.oracles = oracle_bit(one->oracle);
    request.witness = one->witness;
    return request;
}

Target oracle_target_for_llc(const Target *target, const char *name)
{
    Target flagged = *target;
    const char *flag = oracle_bit(name) ? oracles[g_bit_nth_lsf(oracle_bit(name), -1)].flag : NULL;
    if (flag) {
        target_apply_arguments(&flagged, (char *[]){(char *)flag, NULL}, NULL);
    }
    return flagged;
}

/* A failure under an oracle's own flag is that oracle's, unless it comes without the flag too. */
static Outcome *compile(const Request *request, GBytes *module)
{
    Outcome *outcome = request_compile(request, module);
    for (size_t i = 0; kind_is_failure(outcome->kind) && i < G_N_ELEMENTS(oracles); i++) {
        Request plain = *request;
        g_autoptr(Outcome) other = oracles[i].flag && target_remove_flag(&plain.target, oracles[i].flag)
                                       ? request_compile(&plain, module)
                                       : NULL;
        if (other && !outcome_same(other, outcome)) {
            outcome->oracle = oracles[i].name;
            break;
        }
    }
    return outcome;
}

static Outcome *examine(const Oracle *oracle, const Request *request, GBytes *module)
{
    g_autofree char *obstacle = oracle->find_obstacle ? oracle->find_obstacle(request) : NULL;
    Request flagged = *request;
    flagged.target = oracle_target_for_llc(&request->target, oracle->name);
    flagged.flags &= COMPILE_FRESH | COMPILE_ZEROED;
    Outcome *outcome = obstacle          ? outcome_new(KIND_INVALID, obstacle)
                       : oracle->examine ? oracle->examine(request, module)
                                         : request_compile(&flagged, module);
    outcome->oracle = oracle->name;
    return outcome;
}

Outcome *oracle_ask_bytes(const Request *request, GBytes *module)
{
    g_autoptr(Outcome) compiled =
        request->flags & COMPILE_KNOWN ? outcome_new(KIND_OK, "") : compile(request, module);
    for (size_t i = 0; compiled->kind == KIND_OK && i < G_N_ELEMENTS(oracles); i++) {
        g_autoptr(Outcome) outcome = request->oracles >> i & 1 ? examine(&oracles[i], request, module) : NULL;
        if (outcome && outcome->kind != KIND_OK) {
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

GStrv oracle_keep_usable(Request *request)
{
    const char *convention = target_backend(&request->target)->kernel_convention;
    g_autofree char *ir =
        g_strdup_printf("define %s void @f() {\n  ret void\n}\n", convention ? convention : "");
    g_autoptr(GStrvBuilder) reasons = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(oracles); i++) {
        Request one = request_patient(*request);
        one.oracles &= 1U << i;
        g_autofree char *obstacle =
            one.oracles && oracles[i].find_obstacle ? oracles[i].find_obstacle(&one) : NULL;
        /* An executor has had its self-test by now. */
        g_autoptr(Outcome) outcome = one.oracles && !obstacle && one.oracles != oracle_bit(ORACLE_VALUES)
                                         ? oracle_ask(&one, ir)
                                         : NULL;
        if (obstacle || (outcome && oracle_gave_no_answer(outcome))) {
            g_autofree char *reason =
                g_strdup_printf("%s: %s", oracles[i].name, obstacle ? obstacle : outcome->message);
            g_strv_builder_add(reasons, reason);
            request->oracles &= ~one.oracles;
        }
    }
    return g_strv_builder_end(reasons);
}

bool oracle_gave_no_answer(const Outcome *outcome)
{
    return outcome->kind == KIND_INVALID && oracle_bit(outcome->oracle);
}
