/*
 * An oracle is one question about a module on a target. `compile` is always asked first. Whatever isolates,
 * reduces, confirms, judges or replays a failure asks through here, with the oracle that saw it.
 */
#pragma once

#include "codegen/compiler.h"
#include "db/finding.h"

enum {
    ORACLE_COUNT = 4
}; /* beside `compile` */

typedef struct {
    const char *name;
    unsigned weight; /* its standing share of a campaign, in percent */
    /* Whether `all` includes it for this target. NULL for always. */
    bool (*applies)(const Target *target);
    /* Why it cannot be asked about this target on this machine, for the caller to free; or NULL. */
    char *(*find_obstacle)(const Request *request);
    /*
     * Given a module that compiles. It may hold a whole batch of functions, so that a slow tool starts once:
     * a failure should name the one at fault, or the batch is halved. KIND_INVALID means no answer.
     */
    Outcome *(*examine)(const Request *request, GBytes *module);
    const char *flag; /* in place of the last two: the llc flag that asks the question */
} Oracle;

/* Sets the request's `oracles` from names with commas between, `all` or `none`. */
bool oracle_choose(const char *names, Request *request, GError **error);
/* Just that one, beside `compile`. */
unsigned oracle_bit(const char *name);
/* By the number of its bit. */
unsigned oracle_weight(unsigned index);
const char *oracle_name(unsigned index);
/* The request that asks about the case as it was asked when it failed. */
Request oracle_request_for(Compiler *compiler, const Case *one);

/* With the flag, if there is one, under which llc itself shows what that oracle saw. */
Target oracle_target_for_llc(const Target *target, const char *name);
/* Drops the oracles that give no answer about an empty function, and returns why, as "NAME: REASON". */
GStrv oracle_keep_usable(Request *request);

/* The first failure that the request's oracles see, or KIND_OK. */
Outcome *oracle_ask_bytes(const Request *request, GBytes *module);
Outcome *oracle_ask(const Request *request, const char *ir);
/* Whether the module compiled, and a further oracle gave no answer. */
bool oracle_gave_no_answer(const Outcome *outcome);
