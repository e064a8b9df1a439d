#include "triage/input/run_line.h"

#include "base/text.h"
#include "codegen/target/flags.h"
#include "ir/syntax.h"

/* Flags that are on or off: a word after one of them is no value of its own. */
static const char switches[] = "O* global-isel verify-* enable-* disable-* fast-isel";

/* The commands, one a line, with continued lines joined and those of DEFINE lines substituted. */
static char *join_commands(const char *text)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (Comment comment = {0}; syntax_next_comment(text, &comment);) {
        g_autofree char *line = g_strndup(comment.start, comment.length);
        g_autofree char *directive = text_capture(line, "^;+\\s*((?:RUN|DEFINE):.*)");
        if (directive) {
            g_string_append_printf(lines, "%s\n", g_strchomp(directive));
        }
    }
    g_autofree char *joined = text_replace(lines->str, "\\\\\\n\\w+:", " ");
    g_autofree char *run = text_replace(joined, "^DEFINE:.*\\n|^RUN:", "");
    GString *commands = g_string_new(run);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex("^DEFINE: *(%\\{[\\w:-]+\\}) *= *(.{0,1000})$"), joined, 0, &match);
    g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (; g_match_info_matches(match) && definitions->len < 32; g_match_info_next(match, NULL)) {
        g_ptr_array_add(definitions, g_match_info_fetch_all(match));
    }
    /* A later definition may use an earlier one. */
    for (guint i = definitions->len; i-- > 0;) {
        char **definition = definitions->pdata[i];
        g_string_replace(commands, definition[1], definition[2], 8);
    }
    return g_string_free(commands, FALSE);
}

/* The arguments of the command's first llc, or NULL. Of a %if, the first branch is taken. */
static char *find_arguments(const char *commands)
{
    g_autofree char *chosen = text_replace(
        commands, "%else\\s*(%\\{(?:(?1)|(?!%\\}).)*%\\})|%if\\s.*?%\\{(?![\\w:-]+\\})|%\\}", " ");
    g_autofree char *command = text_capture(
        chosen,
        "(?:^|[|;&(]|\\b(?:not|--crash|env|time)\\s|\\w=\\S*\\s)[ \\t]*(?:%|\\S*/)?llc(?:-\\d+|_dwarf)?"
        "(?![^\\s<])((?:'[^'\\n]*'|\"[^\"\\n]*\"|>&|[^|;&\\n])*)");
    return command ? text_replace(command,
                                  "('[^']*'|\"[^\"]*\")(*SKIP)(*FAIL)|(?:\\b\\d)?(?:>[>&]?|<)\\s*\\S*", " ")
                   : NULL;
}

static bool is_input(const char *word)
{
    return text_matches(word, "\\A(?:-|%[sSt].*|.*\\.(?:ll|bc))\\z");
}

/* As -name=value, where the value was a word of its own. NULL for the input and the output. */
static char *take_flag(char ***cursor)
{
    const char *word = *(*cursor)++;
    const char *next = **cursor;
    const char *name = word + strspn(word, "-");
    if (is_input(word) && (*word != '-' || !word[1]) && *word != '@') {
        return NULL;
    }
    bool is_output = name != word && g_str_equal(name, "o");
    bool takes_next =
        name != word && !strchr(word, '=') && next &&
        (is_output ||
         (g_str_equal(name, "O") ? g_ascii_isdigit(*next)
                                 : !text_has_glob(switches, name) && *next != '@' &&
                                       (g_str_equal(name, "mattr") || (*next != '-' && !is_input(next)))));
    char *flag = takes_next ? g_strconcat(word, "=", *(*cursor)++, NULL) : g_strdup(word);
    if (text_matches(flag, "\\A--?o(?:=?-|=/dev/null|=%t.*)\\z")) {
        g_clear_pointer(&flag, g_free);
    }
    return flag;
}

GStrv run_line_list(const char *text)
{
    g_autofree char *joined = join_commands(text);
    g_auto(GStrv) commands = g_strsplit(joined, "\n", -1);
    g_autoptr(GHashTable) seen = text_table_new(NULL);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **command = commands; *command; command++) {
        char *arguments = find_arguments(*command);
        if (arguments && !g_hash_table_contains(seen, g_strstrip(arguments))) {
            g_strv_builder_add(list, arguments);
        }
        if (arguments) {
            g_hash_table_add(seen, arguments);
        }
    }
    return g_strv_builder_end(list);
}

bool run_line_apply(const char *arguments, const char *path, Target *target, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!*arguments) {
        return true;
    }
    if (!g_shell_parse_argv(arguments, NULL, &words, error)) {
        return false;
    }
    g_autoptr(GStrvBuilder) allowed = g_strv_builder_new();
    for (char **cursor = words; *cursor;) {
        g_autofree char *flag = take_flag(&cursor);
        if (flag && flags_is_allowed(flag)) {
            g_strv_builder_add(allowed, flag);
        } else if (flag) {
            flags_note_left_out(path, flag);
            target->lacks_flags = true;
        }
    }
    g_auto(GStrv) flags = g_strv_builder_end(allowed);
    return target_apply_arguments(target, flags, error);
}
