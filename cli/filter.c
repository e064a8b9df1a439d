#include "cli/filter.h"

#include "base/text.h"
#include "codegen/target/profile.h"
#include "db/campaigns.h"
#include "triage/judge/rank.h"

#include <fnmatch.h>

static GStrv targets;
static GStrv verdicts;
static GStrv kinds;
static GStrv states;
static GStrv operations;
static char *cause;
static gboolean only_new;

const GOptionEntry filter_entries[] = {
    {"target", 't', 0, G_OPTION_ARG_STRING_ARRAY, (void *)&targets, "Only those seen on this target", "NAME"},
    {"verdict", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&verdicts,
     "Only bug, gap, needs-feature or unsupported", "VERDICT"},
    {"kind", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&kinds, "Only cannot-select, signal, hang, ...",
     "KIND"},
    {"state", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&states,
     "Only new, reported, wontfix, duplicate or fixed", "STATE"},
    {"ops", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&operations, "Only these operations", "GLOB"},
    {"cause", 0, 0, G_OPTION_ARG_STRING, (void *)&cause, "Only the findings of this cause", "ID"},
    {"new", 0, 0, G_OPTION_ARG_NONE, &only_new, "Only what the last campaign added, or saw return"},
    {0},
};

/* Each filter may be repeated, or hold a list with commas. */
static GStrv values_of(char **given)
{
    g_autofree char *joined = given ? g_strjoinv(",", given) : g_strdup("");
    g_autofree char *lower = g_ascii_strdown(joined, -1);
    return g_regex_split(text_regex(" *, *"), lower, 0);
}

static bool passes(char **given, const char *value)
{
    g_auto(GStrv) globs = values_of(given);
    bool matches = !given;
    for (char **glob = globs; value && *glob; glob++) {
        matches = matches || fnmatch(*glob, value, FNM_CASEFOLD) == 0;
    }
    return matches;
}

static bool check_values(const char *option, char **given, const char *choices, GError **error)
{
    g_auto(GStrv) values = values_of(given);
    for (char **value = values; *value; value++) {
        if (!text_has_word(choices, *value)) {
            return error_set(error, "--%s %s: choose from: %s", option, *value, choices);
        }
    }
    return true;
}

static bool check_filters(GError **error)
{
    g_autoptr(GString) kind_names = g_string_new(NULL);
    for (FailureKind kind = KIND_OK; kind < KIND_COUNT; kind++) {
        if (kind_is_failure(kind)) {
            g_string_append_printf(kind_names, "%s%s", kind_names->len ? " " : "", kind_name(kind));
        }
    }
    return check_values("verdict", verdicts, "bug gap needs-feature unsupported", error) &&
           check_values("kind", kinds, kind_names->str, error) &&
           check_values("state", states, FINDING_STATES, error);
}

static bool is_stored_target(const char *glob, const json_t *campaigns, const GPtrArray *findings)
{
    char *given[] = {(char *)glob, NULL};
    bool is_known = text_has_word("all gpu", glob);
    for (size_t i = 0; !is_known && i < json_array_size(campaigns); i++) {
        const json_t *names = json_object_get(json_array_get(campaigns, i), "targets");
        for (size_t k = 0; k < json_array_size(names); k++) {
            is_known |= passes(given, json_string_value(json_array_get(names, k)));
        }
    }
    for (guint i = 0; !is_known && i < findings->len; i++) {
        const GPtrArray *cases = ((Finding *)findings->pdata[i])->cases;
        for (guint k = 0; k < cases->len; k++) {
            is_known |= passes(given, ((Case *)cases->pdata[k])->target.name);
        }
    }
    return is_known;
}

/* A target that the database lacks may be a real one, on which nothing was run. */
static bool check_targets(Store *store, const json_t *campaigns, const GPtrArray *findings, GError **error)
{
    g_auto(GStrv) globs = values_of(targets);
    for (char **glob = globs; targets && *glob; glob++) {
        g_autoptr(Compiler) compiler =
            is_stored_target(*glob, campaigns, findings) ? NULL : compiler_open(NULL, NULL);
        g_autoptr(GArray) profiles = compiler ? profile_builtins(compiler) : NULL;
        bool is_known = is_stored_target(*glob, campaigns, findings);
        for (guint i = 0; profiles && i < profiles->len; i++) {
            is_known |= fnmatch(*glob, g_array_index(profiles, Target, i).name, FNM_CASEFOLD) == 0;
        }
        if (!is_known) {
            return error_set(error, "-t %s: no target of %s, and none that `triage targets` lists", *glob,
                             store_path(store));
        }
    }
    return true;
}

static bool is_wanted(const Finding *finding)
{
    const Case *best = finding_best(finding);
    bool has_target = false;
    bool has_operation = false;
    for (guint i = 0; i < finding->cases->len; i++) {
        const Target *target = &((Case *)finding->cases->pdata[i])->target;
        has_operation |= passes(operations, ((Case *)finding->cases->pdata[i])->operation);
        has_target = has_target || passes(targets, target->name) || passes(targets, "all") ||
                     (target_backend(target)->is_gpu && passes(targets, "gpu"));
    }
    return has_target && passes(verdicts, verdict_name(best->verdict)) &&
           passes(kinds, kind_name(best->kind)) && passes(states, finding->state) && has_operation;
}

GPtrArray *filter_load_findings(Store *store, GError **error)
{
    g_autoptr(json_t) campaigns = check_filters(error) ? campaigns_load(store, error) : NULL;
    Finding *named = NULL;
    GPtrArray *findings = !campaigns ? NULL
                          : cause    ? rank_load_cause(store, cause, &named, error)
                                     : rank_load(store, error);
    if (findings && !check_targets(store, campaigns, findings, error)) {
        g_clear_pointer(&findings, g_ptr_array_unref);
    }
    gint64 since_us = only_new ? campaigns_last_start(campaigns) : G_MININT64;
    for (guint i = findings ? findings->len : 0; i-- > 0;) {
        if (!is_wanted(findings->pdata[i]) || !finding_is_news(findings->pdata[i], since_us)) {
            g_ptr_array_remove_index(findings, i);
        }
    }
    return findings;
}

bool filter_is_specific(void)
{
    return verdicts || kinds || operations || states || cause;
}

bool filter_names_cause(void)
{
    return cause != NULL;
}

bool filter_is_given(void)
{
    return filter_is_specific() || targets || only_new;
}
