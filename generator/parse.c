/* program_parse(): from lines of IR to a Program. */
#include "generator/program.h"

#include "codegen/text.h"
#include "generator/syntax.h"

#include <string.h>

/* Numbered names must run without gaps, which no edit would keep. So %7 becomes %n.7, and 7: becomes n.7:. */
static char *name_the_numbered(const char *line)
{
    GString *named = g_string_new(g_ascii_isdigit(*line) ? "n." : "");
    const char *copied = line;
    for (const char *end = line, *at; (at = syntax_next_name(end, "%@", &end));) {
        if (g_ascii_isdigit(at[1])) {
            g_string_append(g_string_append_len(named, copied, at + 1 - copied), "n.");
            copied = at + 1;
        }
    }
    return g_string_free(g_string_append(named, copied), FALSE);
}

/* Returns the end of the list. */
static const char *parse_parameters(Function *function, const char *at, unsigned *numbered)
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
        g_autofree char *text = name < at ? g_strndup(name, at - name) : g_strdup_printf("%%n.%u", *numbered);
        *numbered += g_str_has_prefix(text, "%n.");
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
    const char *suffix = parse_parameters(function, end, &numbered);
    const char *brace = strrchr(suffix, '{');
    g_autofree char *suffix_text =
        g_strchomp(g_strndup(suffix, brace ? (size_t)(brace - suffix) : strlen(suffix)));
    function->suffix = text_intern(suffix_text);
    /* An entry block without a label has the number after the parameters'. */
    g_autofree char *entry = g_strdup_printf("%%n.%u", numbered);
    function_insert_block(function, 0, entry);
    return function;
}

static bool continues_instruction(const char *previous, const char *line)
{
    static const char *const words[] = {"to", "cleanup", "catch", "filter"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (syntax_is_word(line, words[i])) {
            return true;
        }
    }
    return syntax_is_word(previous, "switch") && !strchr(previous, ']');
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
    } else if (count && continues_instruction(block_terminator(block)->text, line)) {
        const Instruction *last = block_terminator(block);
        g_autofree char *text = g_strconcat(last->text, " ", line, NULL);
        block_replace(block, count - 1, instruction_new(last->name, text, program->scope));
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

Program *program_parse(const char *text)
{
    Program *program = program_new();
    /* Entities come first, since an instruction is read with the declaration of what it calls. */
    g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(g_free);
    bool in_function = false;
    for (const char *at = text, *end; *at; at = end + (*end != '\0')) {
        end = strchrnul(at, '\n');
        g_autofree char *raw = g_strstrip(g_strndup(at, end - at));
        g_autofree char *line = name_the_numbered(raw);
        if (!*line || *line == ';') {
            continue;
        }
        in_function = in_function || syntax_is_word(line, "define");
        if (in_function) {
            in_function = *line != '}';
            line[syntax_end_of_code(line) - line] = '\0';
            g_ptr_array_add(definitions, g_strchomp(g_steal_pointer(&line)));
        } else if (!belongs_to_target(line)) {
            program_add_line(program, line);
        }
    }
    Function *function = NULL;
    for (guint i = 0; i < definitions->len; i++) {
        const char *line = definitions->pdata[i];
        if (syntax_is_word(line, "define")) {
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
