#include "ir/simplify.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/edit.h"
#include "ir/syntax.h"

enum {
    LONG_DATA_BYTES = 4096
};

static const Rewrite decorations[] = {
    {"\\b(?:tail|notail|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|fast|nnan|ninf|nsz|arcp|contract|"
     "afn|reassoc) ",
     ""},
    {"\\b(?:volatile|weak) ", ""},
    {"\\b(?:noundef|nonnull|signext|zeroext|noalias|readonly|writeonly|nocapture|align \\d+|"
     "(?:dereferenceable\\w*|captures|range|nofpclass|byval|sret)\\([^()]*\\)) ",
     ""},
    {"(?<=\\)) #\\d+", ""},
    {", align \\d+", ""},
    {"\\A(alloca .*?)(?:, i\\d+ 1(?=,|\\z)|, addrspace\\(0\\))", "\\1"},
    {"syncscope\\(\"[^\"]*\"\\) ", ""},
    {"\\b(?:acquire|release|acq_rel|seq_cst)\\b", "monotonic"},
};

const size_t simplify_decoration_count = G_N_ELEMENTS(decorations);

char *simplify_decoration(const Instruction *instruction, size_t kind)
{
    /* A fence has no monotonic form, and an atomic access must keep its alignment. */
    const Rewrite *rule = &decorations[kind];
    bool is_needed = (instruction_is(instruction, "fence") && *rule->replacement == 'm') ||
                     (*rule->pattern == ',' && instruction->flags & FLAG_ATOMIC);
    return !is_needed && text_matches(instruction->text, rule->pattern)
               ? text_rewrite(instruction->text, rule, 1)
               : NULL;
}

char *simplify_zero_initializer(const Entity *global)
{
    return syntax_splice(global->text, global->global.initializer,
                         global->global.end - global->global.initializer, "zeroinitializer");
}

char *simplify_keep_member(const Entity *global, unsigned index)
{
    const Global *parts = &global->global;
    const char *at = global->text + parts->initializer;
    at = *at && strchr("[{<", *at) ? at + (at[1] == '{' && *at == '<') : NULL;
    for (unsigned i = 0; at && i < index; i++) {
        at = syntax_end_of_item(at + 1);
        at = *at == ',' ? at : NULL;
    }
    g_autofree char *member = at ? g_strstrip(g_strndup(at + 1, syntax_end_of_item(at + 1) - at - 1)) : NULL;
    return member && *member
               ? syntax_splice(global->text, parts->type_start, parts->end - parts->type_start, member)
               : NULL;
}

static void erase_in_entity(Program *program, const Entity *entity, const char *pattern)
{
    g_autofree char *bare = text_replace(entity->text, pattern, "");
    g_autofree char *line = g_strconcat(bare, entity->intrinsic ? " ; " : NULL, entity->intrinsic, NULL);
    program_add_line(program, line);
}

void simplify_drop_declaration_attributes(Program *program, const Entity *declaration)
{
    erase_in_entity(program, declaration, " (?:local_unnamed_addr )?#\\d+");
}

void simplify_drop_metadata(Program *program)
{
    for (guint f = 0; f < program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(program, f);
        g_autofree char *suffix = text_replace(function->suffix, " ![\\w.]+ !\\d+", "");
        function->suffix = text_intern(suffix);
        for (guint b = 0; b < function->blocks->len; b++) {
            GPtrArray *instructions = FUNCTION_BLOCK(function, b)->instructions;
            for (guint i = instructions->len; i-- > 0;) {
                if (instruction_is_debug(instructions->pdata[i])) {
                    g_ptr_array_remove_index(instructions, i);
                }
            }
        }
    }
    for (Place at = {0}; program_next(program, &at);) {
        g_autofree char *bare = g_strndup(at.instruction->text, instruction_code_length(at.instruction));
        if (!g_str_equal(bare, at.instruction->text)) {
            place_replace(program, &at, bare);
        }
    }
    for (guint i = program->entities->len; i-- > 0;) {
        const Entity *entity = program->entities->pdata[i];
        if (g_str_equal(entity->name, "!llvm.dbg.cu")) {
            program_remove_entity(program, i);
        } else if ((entity->kind == ENTITY_GLOBAL || entity->kind == ENTITY_DECLARATION) &&
                   strstr(entity->text, " !")) {
            erase_in_entity(program, entity, ",? !\\w+ !\\d+");
        }
    }
}

bool simplify_shorten_data(Program *program)
{
    bool has_changed = false;
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        const Global *global = &entity->global;
        const char *data = entity->text + global->initializer;
        size_t size = global->initializer ? global->end - global->initializer : 0;
        bool is_string = g_str_has_prefix(data, "c\"");
        if (size <= LONG_DATA_BYTES || global->type->kind != TYPE_ARRAY ||
            (!is_string && memchr(data, '@', size))) {
            continue;
        }
        g_autofree char *first =
            is_string ? g_strdup("i8 1") : g_strndup(data + 1, syntax_end_of_item(data + 1) - data - 1);
        g_autofree char *shorter = g_strdup_printf("[1 x %s] [%s]", global->type->element->text, first);
        g_autofree char *line =
            syntax_splice(entity->text, global->type_start, global->end - global->type_start, shorter);
        program_add_line(program, line);
        has_changed = true;
    }
    return has_changed;
}

char *simplify_text_without_cpu(const char *text)
{
    /* A group may not be empty. */
    g_autofree char *stripped =
        text_replace(text, " \"(?:target-cpu|target-features|tune-cpu)\"=\"[^\"]*\"", "");
    return text_replace(stripped, "^(attributes #\\d+ = ){ }$", "\\1{ \"no-target\" }");
}

void simplify_drop_cpu_attributes(Program *program)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_ATTRIBUTES) {
            g_autofree char *line = simplify_text_without_cpu(entity->text);
            program_add_line(program, line);
        }
    }
}

Program *simplify_function_alone(const Program *program, const Function *function)
{
    g_autoptr(GString) code = g_string_new(NULL);
    function_print(function, code);
    g_autoptr(Program) needed = program_new();
    edit_import(needed, program, code->str);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < needed->entities->len; i++) {
        const Entity *entity = needed->entities->pdata[i];
        if (entity->kind != ENTITY_ATTRIBUTES && !g_str_equal(entity->name, function->name)) {
            g_string_append_printf(text, "%s%s%s\n", entity->text, entity->intrinsic ? " ; " : "",
                                   entity->intrinsic ? entity->intrinsic : "");
        }
    }
    bool is_strict = attributes_find(program->scope, function->suffix, "strictfp") != NULL;
    g_autofree char *plain =
        text_replace(g_string_append(text, code->str)->str, " #\\d+\\b", is_strict ? " strictfp" : "");
    return program_parse(plain);
}

static const Rewrite global_decorations[] = {
    {" (?:local_)?unnamed_addr\\b| externally_initialized\\b| dso_local\\b", ""},
    {" (?:hidden|protected)(?= )", ""},
    {"= (?:internal|private|weak|weak_odr|linkonce|linkonce_odr|available_externally|common) ", "= "},
    {"= extern_weak ", "= external "},
    {" thread_local(?:\\(\\w+\\))?(?= )", ""},
    {" thread_local\\(\\w+\\)", " thread_local"},
    {", section \"(?!llvm\\.)[^\"]*\"", ""},
    {", align \\d+", ""},
    {" addrspace\\(0\\)", ""},
};

const size_t simplify_global_decoration_count = G_N_ELEMENTS(global_decorations);

char *simplify_global_decoration(const Entity *global, size_t kind)
{
    const Rewrite *rule = &global_decorations[kind];
    return text_matches(global->text, rule->pattern) ? text_rewrite(global->text, rule, 1) : NULL;
}

bool simplify_global_name(Program *program, const Entity *entity)
{
    /* The names that the generator makes up hold a hash. */
    if (!text_matches(entity->name, "[0-9a-f]{8}>?\"?\\z") || g_str_has_prefix(entity->name, "@llvm.") ||
        !strchr("@", *entity->name)) {
        return false;
    }
    g_autoptr(GHashTable) names = text_table_new(NULL);
    g_hash_table_insert(
        names, g_strdup(entity->name),
        (gpointer)program_unused_name(program, entity->kind == ENTITY_GLOBAL ? "@g" : "@callee"));
    for (guint i = 0; i < program->functions->len; i++) {
        edit_replace_uses(program, PROGRAM_FUNCTION(program, i), names);
    }
    for (guint i = program->entities->len; i-- > 0;) {
        const Entity *other = program->entities->pdata[i];
        g_autofree char *line = syntax_rename(other->text, "@", names);
        if (line && other == entity) {
            program_remove_entity(program, i);
        }
        if (line) {
            program_add_line(program, line);
        }
    }
    return true;
}

/* Where the arguments of a call start, at their bracket; NULL for inline assembly. */
static const char *find_arguments(const Instruction *call, const char **callee)
{
    const char *end = call->text;
    while ((*callee = syntax_next_name(end, "%@", &end)) && *end != '(') {
    }
    return *callee ? end : NULL;
}

bool simplify_call(Program *program, Place *call, unsigned argument)
{
    const Instruction *old = call->instruction;
    const char *callee = NULL;
    const char *at = old->operation == old->opcode && instruction_is(old, "call") && old->type
                         ? find_arguments(old, &callee)
                         : NULL;
    const Entity *declaration = scope_find(program->scope, old->callee);
    if (!at || (old->callee && (!declaration || declaration->kind != ENTITY_DECLARATION)) ||
        (argument != G_MAXUINT && (argument >= old->operand_count || strstr(old->text, "...)")))) {
        return false;
    }
    g_autofree char *name = g_strndup(callee, at - callee);
    g_autofree char *convention =
        argument == G_MAXUINT
            ? NULL
            : text_capture(old->text, "\\bcall (?:\\w+ )*?(\\w*(?:cc\\d*|_pcs|_gfx|_device|_func) )");
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autoptr(GString) types = g_string_new(NULL);
    for (unsigned i = 0; i < old->operand_count; i++) {
        const char *start = syntax_skip_space(at + 1);
        at = syntax_end_of_item(start);
        if (i != argument) {
            g_string_append_printf(arguments, "%s%.*s", arguments->len ? ", " : "", (int)(at - start), start);
            g_string_append_printf(types, "%s%.*s", types->len ? ", " : "",
                                   (int)(old->text + old->operands[i].start - start - 1), start);
        }
    }
    const char *prefix = convention ? convention : "";
    g_autofree char *text = g_strdup_printf(
        "%.*scall %s%s %s(%s)%s", (int)(strstr(old->text, "call ") - old->text), old->text, prefix,
        old->type->text, name, arguments->str, old->flags & FLAG_STRICTFP ? " strictfp" : "");
    g_autofree char *line = g_strdup_printf("declare %s%s %s(%s)", prefix, old->type->text, name, types->str);
    for (Place other = {0}; declaration && program_next(program, &other);) {
        if (other.instruction != old && syntax_mentions(other.instruction->text, name)) {
            return false;
        }
    }
    if (declaration) {
        program_add_line(program, line);
    }
    place_replace(program, call, text);
    return true;
}
