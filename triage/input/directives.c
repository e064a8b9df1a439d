#include "triage/input/directives.h"

#include "base/text.h"
#include "db/finding.h"
#include "ir/program.h"

#include <string.h>

#define LINE_OF(word) "^[ \\t]*;+[ \\t]*" word "\\b:?[ \\t]*(.*?)[ \\t]*$"

/* What follows the word on each of its lines. */
static GStrv find_lines(const char *text, const char *pattern)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(text_regex(pattern), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *rest = g_match_info_fetch(match, 1);
        g_strv_builder_add(lines, rest);
    }
    return g_strv_builder_end(lines);
}

char *directives_oracles(const char *text)
{
    g_auto(GStrv) lines = find_lines(text, LINE_OF("ORACLE"));
    return *lines ? g_strjoinv(",", lines) : NULL;
}

/* NULL if it is malformed. */
static json_t *read_input(const char *line)
{
    g_auto(GStrv) parts = g_regex_split(text_regex("^" CASE_INPUT_PATTERN "$"), line, 0);
    if (g_strv_length(parts) < 4) {
        return NULL;
    }
    g_autofree char *lower = g_ascii_strdown(parts[3], -1);
    g_autofree char *value = text_replace(lower, "0x", "");
    return json_pack("{s:s, s:s, s:s}", "name", parts[1], "type", parts[2], "value", value);
}

json_t *directives_witness(const char *text)
{
    g_auto(GStrv) lines = find_lines(text, LINE_OF("INPUT"));
    g_autoptr(json_t) inputs = json_array();
    for (char **line = lines; *line; line++) {
        json_array_append_new(inputs, read_input(*line));
    }
    return json_array_size(inputs) ? json_pack("{s:O}", "inputs", inputs) : NULL;
}

/* "%p+8" is memory behind a pointer, which may have any type. An aggregate's is spelt out. */
static bool fits_parameter(const Program *program, const json_t *input)
{
    const char *name = json_get_text(input, "name");
    g_autofree char *own = g_strndup(name, strcspn(name, "+"));
    for (guint f = 0; f < program->functions->len; f++) {
        const Function *function = PROGRAM_FUNCTION(program, f);
        for (guint i = 0; i < function->parameters->len; i++) {
            const Parameter *parameter = FUNCTION_PARAMETER(function, i);
            const Type *type = parameter->type;
            if (!g_strcmp0(parameter->name, own) && (type->kind == TYPE_POINTER || strchr(type->text, '%') ||
                                                     g_str_equal(type->text, json_get_text(input, "type")))) {
                return true;
            }
        }
    }
    return false;
}

bool directives_check_inputs(const char *text, const char *ir, GError **error)
{
    g_auto(GStrv) lines = find_lines(text, LINE_OF("INPUT"));
    g_autoptr(Program) program = *lines ? program_parse(ir) : NULL;
    for (char **line = lines; *line; line++) {
        g_autoptr(json_t) input = read_input(*line);
        if (!input || !fits_parameter(program, input)) {
            return error_set(error, "INPUT %s: %s", *line,
                             input ? "no function has such a parameter"
                                   : "expected a line like `; INPUT %a = i16 0xffff`");
        }
    }
    return true;
}
