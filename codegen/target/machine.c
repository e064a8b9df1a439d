#include "codegen/target/machine.h"

#include "base/text.h"
#include "codegen/module.h"

#include <string.h>

static int compare_naturally(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The names in one section of what -mcpu=help prints. */
static json_t *help_section(const char *help, const char *heading)
{
    const char *start = strstr(help, heading);
    g_auto(GStrv) lines = g_strsplit(start ? strchrnul(start, '\n') : "", "\n", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (char **line = lines; *line && (!**line || **line == ' '); line++) {
        char *name = text_capture(*line, "^  (\\S+) +- ");
        if (name) {
            g_ptr_array_add(names, name);
        }
    }
    g_ptr_array_sort(names, compare_naturally);
    return json_from_strv((char **)names->pdata);
}

/* {cpus, features, layout}, or null if the library lacks the triple. */
static const json_t *describe(Compiler *compiler, const Target *target)
{
    g_autofree char *key = g_strconcat("machine ", target->triple, NULL);
    json_t *known = json_object_get(compiler_memo(compiler), key);
    if (known) {
        return known;
    }
    Target plain = {.triple = target->triple};
    g_autoptr(Outcome) made = compiler_run(compiler, &plain, module_describe_target_job, NULL, NULL, 0);
    known = json_null();
    if (made->kind == KIND_OK) {
        /* The list is printed once per process. */
        plain.features = "+help";
        g_autoptr(Outcome) help =
            compiler_run(compiler, &plain, module_describe_target_job, NULL, NULL, COMPILE_FRESH);
        known = json_pack("{s:o, s:o, s:O}", "cpus", help_section(help->log, "Available CPUs"), "features",
                          help_section(help->log, "Available features"), "layout",
                          json_object_get(made->result, "layout"));
    }
    json_object_set_new_nocheck(compiler_memo(compiler), key, known);
    return known;
}

bool machine_exists(Compiler *compiler, const Target *target)
{
    return !json_is_null(describe(compiler, target));
}

static GStrv listed(Compiler *compiler, const Target *target, const char *what)
{
    GStrv names = json_to_strv(json_object_get(describe(compiler, target), what));
    return names ? names : g_new0(char *, 1);
}

GStrv machine_cpus(Compiler *compiler, const Target *target)
{
    return listed(compiler, target, "cpus");
}

GStrv machine_features(Compiler *compiler, const Target *target)
{
    return listed(compiler, target, "features");
}

const char *machine_layout(Compiler *compiler, const Target *target)
{
    const char *layout = json_get_text(describe(compiler, target), "layout");
    return text_intern(layout ? layout : "");
}

static const char *first_known(const char *choices, GStrv known)
{
    g_auto(GStrv) owned = known;
    g_auto(GStrv) words = g_strsplit(choices, " ", -1);
    for (char **word = words; *word; word++) {
        if (g_strv_contains((const char *const *)owned, *word + (**word == '+'))) {
            return text_intern(*word);
        }
    }
    return NULL;
}

void machine_choose_defaults(Compiler *compiler, Target *target)
{
    if (target->cpu_choices) {
        target->cpu = first_known(target->cpu_choices, machine_cpus(compiler, target));
    }
    if (target->feature_choices) {
        target->features = first_known(target->feature_choices, machine_features(compiler, target));
    }
}

static bool check_name(Compiler *compiler, const Target *target, const char *what, const char *name,
                       char *const *known, GError **error)
{
    if (g_strv_contains((const char *const *)known, name)) {
        return true;
    }
    return error_unavailable(error, "LLVM %s has no %s '%s' for %s; `triage targets -mtriple=%s` lists them",
                             compiler_version(compiler), what, name, target->triple, target->triple);
}

static bool check_features(Compiler *compiler, const Target *target, GError **error)
{
    g_auto(GStrv) known = machine_features(compiler, target);
    g_auto(GStrv) features = g_strsplit(target->features ? target->features : "", ",", -1);
    for (char **feature = features; *feature; feature++) {
        const char *name = *feature + (**feature == '+' || **feature == '-');
        if (**feature && !check_name(compiler, target, "feature", name, known, error)) {
            return false;
        }
    }
    return true;
}

/* llc judges its own flags, and stops at one that it does not know. */
static bool check_llc_flags(Compiler *compiler, const Target *target, GError **error)
{
    g_autoptr(Outcome) outcome = compiler_compile(compiler, target, "", 0);
    return outcome->kind != KIND_INVALID ||
           error_unavailable(error, "%s: %s", compiler_path(compiler), outcome->message);
}

static bool check_flags(Compiler *compiler, const Target *target, GError **error)
{
    if (!json_object_get(compiler_memo(compiler), "options")) {
        g_autofree char *help = compiler_ask(compiler, "--help-list-hidden");
        json_object_set_new(compiler_memo(compiler), "options", json_text(help));
    }
    const char *options = json_get_text(compiler_memo(compiler), "options");
    g_auto(GStrv) flags = target_library_flags(target);
    for (char **flag = flags; *flag; flag++) {
        g_autofree char *name = text_capture(*flag, "^-*([^=]*)");
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_autofree char *entry = g_strdup_printf("^ +--?%s[ =\\[]", escaped);
        if (text_has_glob("help* version", name) ||
            !g_regex_match_simple(entry, options, G_REGEX_MULTILINE, 0)) {
            return error_unavailable(error,
                                     "libLLVM %s has no flag %s. If it is one of llc's own, use --llc PATH",
                                     compiler_version(compiler), *flag);
        }
    }
    g_autofree char *complaint = text_capture(compiler_flag_complaints(compiler, target), "^(?:llc: )?(.+)");
    return !complaint || error_unavailable(error, "%s", complaint);
}

bool machine_validate(Compiler *compiler, const Target *target, GError **error)
{
    if (!machine_exists(compiler, target)) {
        return compiler_is_sound(compiler, error) &&
               error_unavailable(error,
                                 "LLVM %s has no back end for '%s'; `triage targets` lists those it has",
                                 compiler_version(compiler), target->triple);
    }
    g_auto(GStrv) cpus = machine_cpus(compiler, target);
    if (target->cpu && *target->cpu && !check_name(compiler, target, "CPU", target->cpu, cpus, error)) {
        return false;
    }
    return check_features(compiler, target, error) &&
           (!target->flags ||
            (compiler_is_llc(compiler) ? check_llc_flags : check_flags)(compiler, target, error));
}
