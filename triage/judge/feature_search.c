#include "triage/judge/feature_search.h"

#include "base/text.h"
#include "codegen/target/machine.h"
#include "triage/oracle/oracle.h"

#include <string.h>

/* Each of hundreds of features might use up the time limit. After so many have, the CPUs are tried. */
enum {
    MAX_HANGS = 4
};

typedef struct {
    Request request;
    const Backend *backend;
    const char *ir;
    GPtrArray *levels; /* interned, lowest first; empty if the back end has no version feature */

} Search;

static Search search_new(const Request *request, const char *ir)
{
    Search search = {*request, target_backend(&request->target), ir, g_ptr_array_new()};
    g_auto(GStrv) features = machine_features(request->compiler, &request->target);
    for (char **feature = features; search.backend->level_feature && *feature; feature++) {
        if (g_str_has_prefix(*feature, search.backend->level_feature)) {
            g_ptr_array_add(search.levels, (gpointer)text_intern(*feature));
        }
    }
    return search;
}

static void search_clear(Search *search)
{
    g_ptr_array_unref(search->levels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static FailureKind try_on(const Search *search, const Target *target)
{
    Request request = search->request;
    request.target = *target;
    g_autoptr(Outcome) outcome = oracle_ask(&request, search->ir);
    return oracle_gave_no_answer(outcome) ? KIND_OK : outcome->kind;
}

static bool compiles(const Search *search, const Target *target)
{
    return try_on(search, target) == KIND_OK;
}

/* Adds features, in the place of those that start with `replaced` if that is given. */
static Target with_features(const Target *target, const char *added, const char *replaced)
{
    g_auto(GStrv) old = g_strsplit(target->features ? target->features : "", ",", -1);
    g_autoptr(GString) features = g_string_new(NULL);
    for (char **feature = old; *feature; feature++) {
        if (**feature && !(replaced && g_str_has_prefix(*feature + 1, replaced))) {
            g_string_append_printf(features, "%s,", *feature);
        }
    }
    Target changed = *target;
    changed.features =
        text_intern(g_string_append(g_string_append(features, strchr("+-", *added) ? "" : "+"), added)->str);
    return changed;
}

static Target at_level(const Search *search, const Target *target, guint level)
{
    return with_features(target, search->levels->pdata[level], search->backend->level_feature);
}

/* Tries a CPU with the highest version. If that compiles, *found has the least that does. */
static bool try_cpu(const Search *search, const char *cpu, bool prefers_own_level, Target *found)
{
    Target own = search->request.target;
    own.cpu = text_intern(cpu);
    guint count = search->levels->len;
    *found = count ? at_level(search, &own, count - 1) : own;
    if (!compiles(search, found)) {
        return false;
    }
    if (count && prefers_own_level && own.cpu != search->request.target.cpu && compiles(search, &own)) {
        *found = own;
        return true;
    }
    for (guint low = 0, high = count ? count - 1 : 0; low < high;) {
        guint middle = (low + high) / 2;
        Target lower = at_level(search, &own, middle);
        if (compiles(search, &lower)) {
            *found = lower;
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return true;
}

/* Those of the library's CPUs that are worth a try, oldest first. */
static GPtrArray *list_cpus(const Search *search, bool wants_every)
{
    g_auto(GStrv) all = machine_cpus(search->request.compiler, &search->request.target);
    g_auto(GStrv) usual =
        g_strsplit(search->backend->main_cpus && !wants_every ? search->backend->main_cpus : "", " ", -1);
    GPtrArray *cpus = g_ptr_array_new();
    for (char **cpu = *usual ? usual : all; *cpu; cpu++) {
        if (g_strv_contains((const char *const *)all, *cpu) && !strstr(*cpu, "generic")) {
            g_ptr_array_add(cpus, (gpointer)text_intern(*cpu));
        }
    }
    return cpus;
}

/* Newer CPUs first, nearest first; then older ones likewise. */
static bool find_cpu(const Search *search, bool wants_every, Target *found)
{
    g_autoptr(GPtrArray) cpus = list_cpus(search, wants_every);
    const char *own = search->request.target.cpu ? search->request.target.cpu : "";
    guint newer = 0;
    if (g_ptr_array_find(cpus, own, &newer)) {
        g_ptr_array_remove_index(cpus, newer);
    } else {
        while (newer < cpus->len && strverscmp(cpus->pdata[newer], own) < 0) {
            newer++;
        }
    }
    for (guint i = 0; i < cpus->len; i++) {
        if (try_cpu(search, cpus->pdata[newer + i < cpus->len ? newer + i : cpus->len - 1 - i], true,
                    found)) {
            return true;
        }
    }
    return false;
}

/* A feature that selects another mode or ABI gives another program, if anything that runs. */
static bool is_worth_adding(const char *feature)
{
    return !text_has_glob("*soft-float* *-mode 64bit 32bit gp64 ptr64 mips16 micromips", feature);
}

/* Features that take something away: those that are switched off, and some that are switched on. */
static bool restricts(const char *feature)
{
    return *feature == '-' || text_has_glob("+*soft-float* +single-float +mips16 +micromips +nooddspreg "
                                            "+no-* +general-regs-only +hard-float-abi",
                                            feature);
}

static Target with_list(const Target *target, char **features)
{
    g_autofree char *joined = g_strjoinv(",", features);
    g_autofree char *list = text_replace(joined, "^,+|,+(?=,|$)", "");
    Target changed = *target;
    changed.features = text_intern(list);
    return changed;
}

static Target without_restrictions(const Target *target)
{
    g_auto(GStrv) features = g_strsplit(target->features ? target->features : "", ",", -1);
    bool has_any = false;
    for (char **feature = features; *feature; feature++) {
        has_any |= restricts(*feature);
        **feature = restricts(*feature) ? '\0' : **feature;
    }
    return has_any ? with_list(target, features) : *target;
}

/* Puts back each restriction that does no harm. The others are reversed, so that they also beat a function's
 * own. */
static void restore_restrictions(const Search *search, Target *found)
{
    g_auto(GStrv) features = g_strsplit(search->request.target.features, ",", -1);
    for (char **feature = features; *feature; feature++) {
        for (int way = 0; restricts(*feature) && way < 2; way++) {
            g_autofree char *spelt = g_strconcat(way == (**feature == '+') ? "-" : "+", *feature + 1, NULL);
            Target trial = with_features(found, spelt, NULL);
            if (compiles(search, &trial)) {
                *found = trial;
                break;
            }
        }
    }
    /* One that was added may now be there twice, or be implied. */
    g_auto(GStrv) chosen = g_strsplit(found->features ? found->features : "", ",", -1);
    for (char **feature = chosen; *feature; feature++) {
        char sign = **feature;
        /* Without a reversed one it would compile here, but not beat a function's own. */
        g_autofree char *reversed = g_strconcat("-", *feature + 1, NULL);
        bool is_added = sign == '+' && !g_strv_contains((const char *const *)features, *feature) &&
                        (!g_strv_contains((const char *const *)features, reversed) ||
                         g_strv_contains((const char *const *)feature + 1, *feature));
        **feature = '\0';
        Target trial = with_list(found, chosen);
        if (is_added && compiles(search, &trial)) {
            *found = trial;
        } else {
            **feature = sign;
        }
    }
}

static bool find_features(const Search *search, Target *found)
{
    g_auto(GStrv) known = machine_features(search->request.compiler, &search->request.target);
    g_auto(GStrv) sets =
        g_strsplit(search->backend->feature_sets ? search->backend->feature_sets : "", " ", -1);
    for (char **set = sets; *set; set++) {
        g_auto(GStrv) parts = g_strsplit(*set, ":", 2);
        *found = with_features(&search->request.target, parts[1] ? parts[1] : parts[0], NULL);
        found->cpu = parts[1] ? text_intern(parts[0]) : found->cpu;
        if (machine_validate(search->request.compiler, found, NULL) && compiles(search, found)) {
            return true;
        }
    }
    /* A GPU's features describe the hardware: adding one gives code that no chip runs. */
    unsigned hangs = 0;
    for (char **added = known; !search->backend->is_gpu && *added && hangs < MAX_HANGS; added++) {
        *found = with_features(&search->request.target, *added, NULL);
        FailureKind kind = is_worth_adding(*added) ? try_on(search, found) : KIND_INVALID;
        if (kind == KIND_OK) {
            return true;
        }
        hangs += kind == KIND_HANG;
    }
    return false;
}

static bool try_extensions(const Search *search, const char *added, Target *found)
{
    g_autofree char *pattern = g_strdup_printf("^-%s=(.+)", search->backend->extension_flag + 1);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool has_own = search->request.target.flags &&
                   g_regex_match(regex, search->request.target.flags, 0, &match) && *added == '+';
    g_autofree char *own = has_own ? g_match_info_fetch(match, 1) : NULL;
    g_autofree char *flag =
        g_strdup_printf("%s=%s%s%s", search->backend->extension_flag, own ? own : "", own ? "," : "", added);
    *found = search->request.target;
    return target_apply_arguments(found, (char *[]){flag, NULL}, NULL) &&
           machine_validate(search->request.compiler, found, NULL) && compiles(search, found);
}

/* The error often names the extension. Otherwise the usual ones are tried, and lastly all together. */
static bool find_extension(const Search *search, Target *found)
{
    Target with_all;
    if (!try_extensions(search, "all", &with_all)) {
        return false;
    }
    g_autoptr(Outcome) outcome = oracle_ask(&search->request, search->ir);
    g_autofree char *named = text_capture(outcome->log, "\\b(SPV_\\w+)");
    g_autofree char *list = g_strjoin(" ", named ? named : "", search->backend->extensions, NULL);
    g_auto(GStrv) names = g_strsplit(g_strstrip(list), " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *added = g_strconcat("+", *name, NULL);
        if (try_extensions(search, added, found)) {
            return true;
        }
    }
    *found = with_all;
    return true;
}

static bool compiles_on_newest(const Search *search)
{
    g_auto(GStrv) known = machine_cpus(search->request.compiler, &search->request.target);
    g_auto(GStrv) newest = g_strsplit(search->backend->newest_cpus, " ", -1);
    bool knows_all = true;
    for (char **cpu = newest; *cpu; cpu++) {
        Target changed = search->request.target;
        changed.cpu = text_intern(*cpu);
        knows_all = knows_all && g_strv_contains((const char *const *)known, *cpu);
        if (!knows_all || compiles(search, &changed)) {
            return true;
        }
    }
    return false;
}

static bool find_any(const Request *request, const char *ir, SearchEffort effort, Target *found)
{
    g_auto(Search) search = search_new(request, ir);
    const Backend *backend = search.backend;
    if (backend->extension_flag) {
        return find_extension(&search, found);
    }
    if (effort == SEARCH_NEWEST && backend->newest_cpus && !compiles_on_newest(&search)) {
        return false;
    }
    if (effort == SEARCH_EVERY) {
        return backend->main_cpus && find_cpu(&search, true, found);
    }
    if (search.levels->len && try_cpu(&search, request->target.cpu, true, found)) {
        return true;
    }
    return backend->is_gpu ? find_cpu(&search, false, found) || find_features(&search, found)
                           : find_features(&search, found) || find_cpu(&search, false, found);
}

static bool find_without_restrictions(const Request *request, const char *ir, SearchEffort effort,
                                      Target *found)
{
    g_auto(Search) search = search_new(request, ir);
    Request freed = *request;
    freed.target = *found = without_restrictions(&request->target);
    if (found->features == request->target.features ||
        !(compiles(&search, found) || find_any(&freed, ir, effort, found))) {
        return false;
    }
    restore_restrictions(&search, found);
    return true;
}

bool feature_search_find(const Request *request, const char *ir, SearchEffort effort, Target *found)
{
    if (!find_without_restrictions(request, ir, effort, found) && !find_any(request, ir, effort, found)) {
        return false;
    }
    /* It will be shown as a cure. */
    g_autoptr(Outcome) fresh = oracle_ask(
        &(Request){request->compiler, *found, request->limits, COMPILE_FRESH, request->oracles}, ir);
    return fresh->kind == KIND_OK;
}

/* With version features the CPUs form a line, in which each has all that the one before it has. */
static guint bisect_cpus(const Search *search, const GPtrArray *cpus)
{
    guint low = 0;
    guint high = 0;
    if (!search->levels->len || !g_ptr_array_find((GPtrArray *)cpus, search->request.target.cpu, &high)) {
        return 0;
    }
    Target trial = at_level(search, &search->request.target, search->levels->len - 1);
    /* A name with a letter at its end is a side branch, which later CPUs do not continue. */
    while (low < high &&
           !g_ascii_isalpha(search->request.target.cpu[strlen(search->request.target.cpu) - 1])) {
        trial.cpu = cpus->pdata[(low + high) / 2];
        bool has_it = compiles(search, &trial);
        *(has_it ? &high : &low) = (low + high) / 2 + !has_it;
    }
    return high;
}

static Target find_oldest(const Search *search)
{
    g_autoptr(GPtrArray) cpus = list_cpus(search, false);
    for (guint i = bisect_cpus(search, cpus); i < cpus->len; i++) {
        Target found;
        if (try_cpu(search, cpus->pdata[i], false, &found)) {
            return found;
        }
    }
    return search->request.target;
}

Target feature_search_find_oldest(const Request *working, const char *ir, bool *is_confirmed)
{
    g_auto(Search) search = search_new(working, ir);
    Request validating = *working;
    Target oldest = validating.target = find_oldest(&search);
    search.request.oracles = validating.oracles = oracle_bit("validator");
    g_autoptr(Outcome) outcome = oracle_ask(&validating, ir);
    if (kind_is_failure(outcome->kind)) {
        validating.target = find_oldest(&search);
        outcome_free(outcome);
        outcome = oracle_ask(&validating, ir);
    }
    *is_confirmed = outcome->kind == KIND_OK;
    return *is_confirmed ? validating.target : oldest;
}

GStrv feature_search_flags(const Target *target, const Target *found)
{
    g_auto(GStrv) before = target_arguments(target);
    g_auto(GStrv) after = target_arguments(found);
    g_autoptr(GStrvBuilder) changed = g_strv_builder_new();
    for (char **flag = after; *flag; flag++) {
        if (!g_strv_contains((const char *const *)before, *flag)) {
            g_strv_builder_add(changed, *flag);
        }
    }
    if (target->features && *target->features && !(found->features && *found->features)) {
        g_strv_builder_add(changed, "-mattr=");
    }
    return g_strv_builder_end(changed);
}
