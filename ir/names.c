#include "ir/names.h"

#include "base/text.h"
#include "ir/instruction.h"
#include "ir/syntax.h"

/* A pass over one statement that tells the names of types from those of values. */
typedef struct {
    GHashTable *values;  /* filled with the values' names, if set */
    GHashTable *renamed; /* from a type's name to its new one, if set */
    GString *text;       /* the statement with those, up to `copied` */
    const char *copied;
    bool is_phi;
} Walk;

const char *names_choose_stem(const char *text)
{
    size_t longest = 0;
    for (const char *dot = text; (dot = strstr(dot, "n.")); dot += 2) {
        const char *start = dot;
        while (start > text && start[-1] == 'n') {
            start--;
        }
        if (g_ascii_isdigit(dot[2]) && start > text && strchr("%@\n", start[-1])) {
            longest = MAX(longest, (size_t)(dot + 1 - start));
        }
    }
    g_autofree char *letters = g_strnfill(longest + 1, 'n');
    g_autofree char *stem = g_strconcat(letters, ".", NULL);
    return text_intern(stem);
}

static void visit_name(Walk *walk, const char *at, const char *end, bool is_value)
{
    g_autofree char *name = g_strndup(at, end - at);
    const char *replacement = !is_value && walk->renamed ? g_hash_table_lookup(walk->renamed, name) : NULL;
    if (replacement) {
        g_string_append(g_string_append_len(walk->text, walk->copied, at - walk->copied), replacement);
        walk->copied = end;
    } else if (is_value && walk->values) {
        g_hash_table_add(walk->values, g_steal_pointer(&name));
    }
}

static bool expects_value_after(const char *word, bool expects_value)
{
    if (syntax_is_among(word, "to x metadata catch filter personality prefix prologue")) {
        return false;
    }
    return expects_value || syntax_is_among(word, "within from") || type_starts_with_keyword(word);
}

/* A name is a value's if a type stands before it. In a list that `is_bare`, values go without their types. */
static const char *walk_list(Walk *walk, const char *at, bool is_bare, bool expects_value)
{
    bool is_phi = walk->is_phi;
    walk->is_phi = false;
    for (const char *word = ""; *(at = syntax_skip_space(at)) && !strchr(")]}>", *at);) {
        const char *end = at + 1;
        if (strchr("([{<", *at)) {
            bool holds_bare = (is_phi && expects_value) || syntax_is_word(word, "blockaddress");
            end = walk_list(walk, at + 1, holds_bare, holds_bare);
            expects_value = expects_value || *at != '(';
        } else if (*at == '%' || *at == '@') {
            end = syntax_skip_name(at);
            visit_name(walk, at, end, expects_value || *at == '@');
            expects_value = *at == '%' && !expects_value;
        } else if (*at == '"') {
            end = syntax_skip_term(at);
        } else if (*at == ',' || *at == '=') {
            expects_value = is_bare && *at == ',';
        } else if (g_ascii_isalnum(*at)) {
            end = syntax_skip_name(at);
            expects_value = expects_value_after(at, expects_value);
        }
        word = at;
        at = end;
    }
    return at + (*at != '\0');
}

static bool defines_type(const char *statement)
{
    return *statement == '%' && g_str_has_prefix(syntax_skip_name(statement), " = type ");
}

static void walk_statement(Walk *walk, const char *at)
{
    if (g_str_has_suffix(at, ":")) {
        g_autofree char *label = g_strconcat("%", at, NULL);
        visit_name(walk, label, label + strlen(at), true);
        return;
    }
    if (*at == '%' && !defines_type(at)) {
        const char *end = syntax_skip_name(at);
        visit_name(walk, at, end, true);
        at = end + strspn(end, " =");
    }
    walk->is_phi = syntax_is_word(at, "phi");
    walk_list(walk, at, walk->is_phi || instruction_starts_paired(at), false);
}

static GHashTable *choose_type_names(const GPtrArray *statements)
{
    GHashTable *renamed = text_table_new(g_free);
    g_autoptr(GHashTable) values = text_table_new(NULL);
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < statements->len; i++) {
        const char *statement = statements->pdata[i];
        if (defines_type(statement)) {
            g_ptr_array_add(types, g_strndup(statement, syntax_skip_name(statement) - statement));
            g_hash_table_add(taken, types->pdata[types->len - 1]);
        } else if (types->len && *statement != '@') {
            walk_statement(&(Walk){values}, statement);
        }
    }
    for (guint i = 0, number = 0; i < types->len; i++) {
        const char *name = types->pdata[i];
        while (
            (g_hash_table_contains(values, name) || text_matches(name, "\\A%(?:[a-z]{0,2}\\d+|entry)\\z")) &&
            !g_hash_table_contains(renamed, name)) {
            g_autofree char *fresh = g_strdup_printf("%%type.%u", number++);
            if (!g_hash_table_contains(taken, fresh) && !g_hash_table_contains(values, fresh)) {
                g_hash_table_insert(renamed, g_strdup(name), g_steal_pointer(&fresh));
            }
        }
    }
    return renamed;
}

/* NULL if the statement has no numbered name. */
static char *name_the_numbered(const char *statement, const char *stem)
{
    GString *named = g_ascii_isdigit(*statement) ? g_string_new(stem) : NULL;
    const char *copied = statement;
    for (const char *end = statement, *at; (at = syntax_next_name(end, "%@", &end));) {
        if (g_ascii_isdigit(at[1])) {
            named = named ? named : g_string_new(NULL);
            g_string_append(g_string_append_len(named, copied, at + 1 - copied), stem);
            copied = at + 1;
        }
    }
    return named ? g_string_free(g_string_append(named, copied), FALSE) : NULL;
}

static void replace(GPtrArray *statements, guint index, char *text)
{
    if (text) {
        g_free(statements->pdata[index]);
        statements->pdata[index] = text;
    }
}

void names_disambiguate(GPtrArray *statements, const char *stem)
{
    g_autoptr(GHashTable) renamed = choose_type_names(statements);
    for (guint i = 0; i < statements->len; i++) {
        if (g_hash_table_size(renamed)) {
            Walk walk = {NULL, renamed, g_string_new(NULL), statements->pdata[i]};
            walk_statement(&walk, walk.copied);
            replace(statements, i, g_string_free(g_string_append(walk.text, walk.copied), FALSE));
        }
        replace(statements, i, name_the_numbered(statements->pdata[i], stem));
    }
}
