/* Passes over what decorates the code: metadata, globals, flags, attributes and the lengths of vectors. */
#include "triage/reduce/passes.h"

#include "base/text.h"
#include "ir/edit.h"
#include "ir/syntax.h"

#include <string.h>

enum {
    MAX_MEMBERS = 64
}; /* of an initializer, that are tried alone */

static const struct {
    const char *pattern;
    const char *replacement;
} decorations[] = {
    {"\\b(?:tail|notail|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|fast|nnan|ninf|nsz|arcp|contract|"
     "afn|reassoc) ",
     ""},
    {"\\b(?:volatile|weak) ", ""},
    {"\\b(?:noundef|nonnull|signext|zeroext|noalias|readonly|writeonly|nocapture|align \\d+|"
     "(?:dereferenceable\\w*|captures|range|nofpclass|byval|sret)\\([^()]*\\)) ",
     ""},
    {"(?<=\\)) #\\d+", ""},
    {", align \\d+", ""},
    {"syncscope\\(\"[^\"]*\"\\) ", ""},
    {"\\b(?:acquire|release|acq_rel|seq_cst)\\b", "monotonic"},

};

static void replace_text(Proposal *proposal, Place *at, const char *text)
{
    at->instruction = instruction_new(at->instruction->name, text, proposal->program->scope);
    block_replace(at->block, at->index, at->instruction);
}

/* One chunk: debug information only verifies whole, or not at all. */
void pass_drop_metadata(Proposal *proposal)
{
    Program *program = proposal->program;
    if (!proposal_takes(proposal)) {
        return;
    }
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
            replace_text(proposal, &at, bare);
        }
    }
    for (guint i = program->entities->len; i-- > 0;) {
        const Entity *entity = program->entities->pdata[i];
        if (g_str_equal(entity->name, "!llvm.dbg.cu")) {
            program_remove_entity(program, i);
        } else if ((entity->kind == ENTITY_GLOBAL || entity->kind == ENTITY_DECLARATION) &&
                   strstr(entity->text, " !")) {
            g_autofree char *bare = text_replace(entity->text, ",? !\\w+ !\\d+", "");
            g_autofree char *line =
                g_strconcat(bare, entity->intrinsic ? " ; " : NULL, entity->intrinsic, NULL);
            program_add_line(program, line);
        }
    }
}

void pass_drop_globals(Proposal *proposal)
{
    Program *program = proposal->program;
    g_autoptr(Program) needed = program_copy(program);
    edit_prune(needed, false);
    for (guint i = program->entities->len; i-- > 0;) {
        const Entity *entity = program->entities->pdata[i];
        bool is_loose = entity->kind == ENTITY_GLOBAL ? !scope_find(needed->scope, entity->name)
                        : entity->kind == ENTITY_METADATA
                            ? !g_ascii_isdigit(entity->name[1])
                            : entity->kind == ENTITY_OTHER && *entity->name != '$';
        if (is_loose && proposal_takes(proposal)) {
            program_remove_entity(program, i);
        }
    }
}

/* Ways to simplify a variable: 0 declares it, 1 zeroes it, and from 2 on it keeps one member. Or NULL. */
static char *simpler_global(const Entity *entity, unsigned way)
{
    const Global *global = &entity->global;
    const char *at = entity->text + global->initializer;
    if (way < 2) {
        return way ? syntax_splice(entity->text, global->initializer, global->end - global->initializer,
                                   "zeroinitializer")
                   : entity_declaration(entity);
    }
    at = *at && strchr("[{<", *at) ? at + (at[1] == '{' && *at == '<') : NULL;
    for (unsigned i = 2; at && i < way; i++) {
        at = syntax_end_of_item(at + 1);
        at = *at == ',' ? at : NULL;
    }
    g_autofree char *member = at ? g_strstrip(g_strndup(at + 1, syntax_end_of_item(at + 1) - at - 1)) : NULL;
    return member && *member
               ? syntax_splice(entity->text, global->type_start, global->end - global->type_start, member)
               : NULL;
}

static void simplify_globals(Proposal *proposal, unsigned first_way, unsigned way_count)
{
    for (guint i = 0; i < proposal->program->entities->len; i++) {
        const Entity *entity = proposal->program->entities->pdata[i];
        unsigned ways = first_way < 2
                            ? way_count
                            : MIN(way_count, scope_resolve(proposal->program->scope,
                                                           entity->global.initializer ? entity->global.type
                                                                                      : type_of("i8"))
                                                 ->count);
        for (unsigned way = first_way; entity->global.initializer && way < first_way + ways; way++) {
            g_autofree char *line = proposal_takes(proposal) ? simpler_global(entity, way) : NULL;
            if (line) {
                program_add_line(proposal->program, line);
                break;
            }
        }
    }
}

void pass_declare_globals(Proposal *proposal)
{
    simplify_globals(proposal, 0, 1);
}

void pass_zero_initializers(Proposal *proposal)
{
    simplify_globals(proposal, 1, 1);
}

void pass_keep_one_member(Proposal *proposal)
{
    simplify_globals(proposal, 2, MAX_MEMBERS);
}

void pass_drop_decorations(Proposal *proposal)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        for (size_t i = 0; i < G_N_ELEMENTS(decorations); i++) {
            /* A fence has no monotonic form, and an atomic access must keep its alignment. */
            bool is_needed =
                (instruction_is(at.instruction, "fence") && *decorations[i].replacement) ||
                (*decorations[i].pattern == ',' && g_str_has_suffix(at.instruction->operation, " atomic"));
            if (!is_needed && text_matches(at.instruction->text, decorations[i].pattern) &&
                proposal_takes(proposal)) {
                g_autofree char *text =
                    text_replace(at.instruction->text, decorations[i].pattern, decorations[i].replacement);
                replace_text(proposal, &at, text);
            }
        }
    }
}

static bool names_cpu(const Program *program, const char *suffix)
{
    g_autofree char *name = text_capture(suffix, "(#\\d+)");
    const Entity *group = scope_find(program->scope, name);
    return group && strstr(group->text, "\"target-cpu\"");
}

static bool is_strict(const Function *function)
{
    g_autoptr(GString) text = g_string_new(NULL);
    function_print(function, text);
    return strstr(text->str, "@llvm.experimental.constrained.") != NULL;
}

void pass_drop_function_attributes(Proposal *proposal)
{
    Program *program = proposal->program;
    for (guint f = 0; f < program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(program, f);
        const char *least = is_strict(function) ? " strictfp" : "";
        if (!g_str_equal(function->suffix, least) && !names_cpu(program, function->suffix) &&
            proposal_takes(proposal)) {
            function->suffix = least;
        }
        g_autofree char *convention = text_capture(function->prefix, "(\\w+_kernel )");
        if (convention && !g_str_equal(convention, function->prefix) && proposal_takes(proposal)) {
            function->prefix = text_intern(convention);
        }
        if (*function->prefix && !target_backend(proposal->target)->has_only_kernels &&
            proposal_takes(proposal)) {
            function->prefix = "";
        }
        for (guint i = 0; i < function->parameters->len; i++) {
            if (*FUNCTION_PARAMETER(function, i)->attributes && proposal_takes(proposal)) {
                FUNCTION_PARAMETER(function, i)->attributes = "";
            }
        }
    }
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_DECLARATION && strchr(entity->text, '#') && proposal_takes(proposal)) {
            g_autofree char *bare = text_replace(entity->text, " (?:local_unnamed_addr )?#\\d+", "");
            g_autofree char *line =
                g_strconcat(bare, entity->intrinsic ? " ; " : NULL, entity->intrinsic, NULL);
            program_add_line(program, line);
        }
    }
}

void pass_drop_grouped_attributes(Proposal *proposal)
{
    for (guint i = 0; i < proposal->program->entities->len; i++) {
        const Entity *entity = proposal->program->entities->pdata[i];
        const char *at = entity->kind == ENTITY_ATTRIBUTES ? strchr(entity->text, '{') : NULL;
        if (!at) {
            continue;
        }
        g_autoptr(GString) line = g_string_new_len(entity->text, ++at - entity->text);
        while (*(at = syntax_skip_space(at)) && *at != '}') {
            const char *end = syntax_skip_term(at);
            end = *end == '=' ? syntax_skip_term(end + 1) : end;
            if (g_str_has_prefix(at, "\"target-cpu\"") || syntax_is_word(at, "strictfp") ||
                !proposal_takes(proposal)) {
                g_string_append_len(g_string_append_c(line, ' '), at, end - at);
            }
            at = end;
        }
        program_add_line(proposal->program, g_string_append(line, " }")->str);
    }
}

/* The first `lanes` of a vector constant, or with 0 the first lane's value. */
static char *shortened_constant(const char *value, const Type *type, unsigned lanes)
{
    bool is_splat = g_str_has_prefix(value, "splat (");
    if (is_splat ? lanes > 0 : *value != '<') {
        return g_strdup(value);
    }
    const char *first = is_splat ? strchr(value, '(') + 1 : value + 1;
    const char *end = syntax_end_of_item(first);
    for (unsigned i = 1; i < lanes && *end == ','; i++) {
        end = syntax_end_of_item(end + 1);
    }
    first += lanes ? 0 : MIN(strlen(type->element->text) + 1, (size_t)(end - first));
    return g_strdup_printf(lanes ? "<%.*s>" : "%.*s", (int)(end - first), first);
}

static void shorten(Proposal *proposal, unsigned from, unsigned to)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        for (unsigned i = 0; i < at.instruction->operand_count; i++) {
            const Type *type = at.instruction->operands[i].type;
            if (type->kind == TYPE_VECTOR && type->count == from) {
                g_autofree char *old = instruction_operand(at.instruction, i);
                g_autofree char *value = shortened_constant(old, type, to);
                g_autofree char *text = syntax_splice(at.instruction->text, at.instruction->operands[i].start,
                                                      strlen(old), value);
                replace_text(proposal, &at, text);
            }
        }
    }
    /* Types stand in the instructions, the signatures and the names of intrinsics alike. */
    g_autofree char *text = program_annotated_text(proposal->program);
    g_autofree char *pattern =
        g_strdup_printf("<%u x ([^<>]+)>|(?<=\\.)v%u((?:[ip]|b?f)\\d+)\\b(?!.*@|$)", from, from);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0;
        int resume = copied;
        g_match_info_fetch_pos(match, 0, &start, &copied);
        bool is_type = text[start] == '<';
        g_autofree char *element = g_match_info_fetch(match, is_type ? 1 : 2);
        g_string_append_len(result, text + resume, start - resume);
        if (to) {
            g_string_append_printf(result, is_type ? "<%u x %s>" : "v%u%s", to, element);
        } else {
            g_string_append(result, element);
        }
    }
    g_autoptr(Program) shorter = program_parse(g_string_append(result, text + copied)->str);
    Program swapped = *shorter;
    *shorter = *proposal->program;
    *proposal->program = swapped;
}

void pass_shorten_vectors(Proposal *proposal)
{
    /* A target's intrinsic fails alike on any type that it has no form for, but that is another failure. */
    for (Place at = {0}; program_next(proposal->program, &at);) {
        if (target_owns_intrinsic(proposal->target, at.instruction->operation)) {
            return;
        }
    }
    g_autofree char *text = program_text(proposal->program);
    for (unsigned from = G_MAXUINT; (from = syntax_most_lanes(text, from));) {
        unsigned shorter[] = {0, 2, 3, 4, from / 2};
        for (size_t i = 0; i < G_N_ELEMENTS(shorter); i++) {
            if (shorter[i] < from && (i < 4 || from > 8) && proposal_takes(proposal)) {
                shorten(proposal, from, shorter[i]);
                return;
            }
        }
    }
}
