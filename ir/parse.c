/* program_parse(): from lines of IR to a Program. */
#include "ir/names.h"
#include "ir/program.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <string.h>

/* Returns the end of the list. */
static const char *parse_parameters(Function *function, const char *at, const char *stem, unsigned *numbered)
{
    while (*at == '(' || *at == ',') {
        const char *start = syntax_skip_space(at + 1);
        at = syntax_end_of_item(start);
        function->is_variadic = g_str_has_prefix(start, "...");
        const Type *type = type_parse(&start);
        if (!type) {
            continue;
        }
        const char *name = start = syntax_skip_space(start);
        while (name < at && *name != '%') {
            name = syntax_skip_space(syntax_skip_term(name));
        }
        g_autofree char *attributes = g_strndup(start, MIN(name, at) - start);
        g_autofree char *text =
            name < at ? g_strndup(name, at - name) : g_strdup_printf("%%%s%u", stem, *numbered);
        *numbered += g_str_has_prefix(text + 1, stem) && g_ascii_isdigit(text[1 + strlen(stem)]);
        function_add_parameter(function, type, attributes, text);
    }
    return at + (*at != '\0');
}

static Function *parse_header(Program *program, const char *line)
{
    const char *end = NULL;
    const char *name = syntax_next_name(line, "@", &end);
    if (!name) {
        return NULL;
    }
    g_autofree char *name_text = g_strndup(name, end - name);
    Function *function = program_add_function(program, name_text);
    const char *prefix = syntax_skip_space(line + strlen("define"));
    const char *at = prefix;
    while (at < name && !type_of(at)) {
        at = syntax_skip_space(syntax_skip_term(at));
    }
    g_autofree char *prefix_text = g_strndup(prefix, at - prefix);
    function->prefix = text_intern(prefix_text);
    function->result = at < name ? type_of(at) : function->result;

    unsigned numbered = 0;
    const char *suffix = parse_parameters(function, end, program->stem, &numbered);
    const char *brace = strrchr(suffix, '{');
    g_autofree char *suffix_text =
        g_strchomp(g_strndup(suffix, brace ? (size_t)(brace - suffix) : strlen(suffix)));
    function->suffix = text_intern(suffix_text);
    /* An entry block without a label has the number after the parameters'. */
    g_autofree char *entry = g_strdup_printf("%%%s%u", program->stem, numbered);
    function_insert_block(function, 0, entry);
    return function;
}

static void parse_body_line(Program *program, Function *function, const char *line)
{
    Block *block = FUNCTION_BLOCK(function, function->blocks->len - 1);
    guint count = block->instructions->len;
    if (g_str_has_suffix(line, ":")) {
        g_autofree char *label = g_strdup_printf("%%%.*s", (int)strlen(line) - 1, line);
        if (!count) {
            g_ptr_array_remove_index(function->blocks, function->blocks->len - 1);
        }
        function_insert_block(function, function->blocks->len, label);
    } else {
        const char *name_end = *line == '%' ? syntax_skip_name(line) : line;
        g_autofree char *name = name_end > line ? g_strndup(line, name_end - line) : NULL;
        const char *text = name_end + strspn(name_end, " =");
        g_ptr_array_add(block->instructions, instruction_new(name, text, program->scope));
    }
}

static bool belongs_to_target(const char *line)
{
    return syntax_is_word(line, "target") || syntax_is_word(line, "source_filename");
}

/* Editing relies on every block having a last instruction. */
static void close_function(Function *function)
{
    Block *last = FUNCTION_BLOCK(function, function->blocks->len - 1);
    if (!last->instructions->len) {
        g_ptr_array_add(last->instructions, instruction_new(NULL, "unreachable", NULL));
    }
}

/* A switch lists its cases, an invoke its labels and a landingpad its clauses on further lines. */
static bool continues(const GString *statement, const char *line)
{
    return !g_str_has_suffix(line, ":") && (syntax_is_among(line, "to cleanup catch filter") ||
                                            (syntax_is_word(statement->str, "switch") &&
                                             (*line == ']' || (*line == 'i' && g_ascii_isdigit(line[1])))));
}

/* Only a declaration keeps its comment, which names the intrinsic. Lines of module asm stay in one piece. */
static GPtrArray *split_statements(const char *text)
{
    GPtrArray *statements = g_ptr_array_new_with_free_func(g_free);
    GString *statement = NULL;
    for (const char *at = text, *end; *at; at = end + (*end != '\0')) {
        end = strchrnul(at, '\n');
        g_autofree char *line = g_strstrip(g_strndup(at, end - at));
        if (!syntax_is_word(line, "declare")) {
            line[syntax_end_of_code(line) - line] = '\0';
        }
        bool is_assembly =
            statement && syntax_is_word(line, "module") && syntax_is_word(statement->str, "module");
        if (!*g_strchomp(line)) {
            continue;
        }
        if (statement && (is_assembly || continues(statement, line))) {
            g_string_append(g_string_append_c(statement, is_assembly ? '\n' : ' '), line);
            continue;
        }
        if (statement) {
            g_ptr_array_add(statements, g_string_free(statement, FALSE));
        }
        statement = g_string_new(line);
    }
    if (statement) {
        g_ptr_array_add(statements, g_string_free(statement, FALSE));
    }
    return statements;
}

static bool is_header(const char *statement)
{
    return syntax_is_word(statement, "define") && !g_str_has_suffix(statement, ":");
}

Program *program_parse(const char *text)
{
    Program *program = program_new();
    program->stem = names_choose_stem(text);
    g_autoptr(GPtrArray) statements = split_statements(text);
    names_disambiguate(statements, program->stem);

    /* Entities come first, since an instruction is read with the declaration of what it calls. */
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    bool in_function = false;
    for (guint i = 0; i < statements->len; i++) {
        char *statement = statements->pdata[i];
        if (in_function || is_header(statement)) {
            in_function = *statement != '}';
            g_ptr_array_add(definitions, statement);
        } else if (!belongs_to_target(statement)) {
            program_add_line(program, statement);
        }
    }
    Function *function = NULL;
    for (guint i = 0; i < definitions->len; i++) {
        const char *line = definitions->pdata[i];
        if (is_header(line)) {
            function = parse_header(program, line);
        } else if (function && *line != '}') {
            parse_body_line(program, function, line);
        }
    }
    for (guint i = 0; i < program->functions->len; i++) {
        close_function(PROGRAM_FUNCTION(program, i));
    }
    return program;
}
