/* Passes over what decorates the code: metadata, globals, flags, attributes and the lengths of vectors. */
#include "triage/reduce/passes.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/simplify.h"
#include "ir/syntax.h"

enum {
    MAX_MEMBERS = 64, /* of an initializer, that are tried alone */
};

/* One chunk: debug information only verifies whole, or not at all. */
void pass_drop_metadata(Proposal *proposal)
{
    if (proposal_takes(proposal)) {
        simplify_drop_metadata(proposal->program);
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

static void simplify_globals(Proposal *proposal, char *(*simplify)(const Entity *global))
{
    for (guint i = 0; i < proposal->program->entities->len; i++) {
        const Entity *entity = proposal->program->entities->pdata[i];
        if (entity->global.initializer && proposal_takes(proposal)) {
            g_autofree char *line = simplify(entity);
            program_add_line(proposal->program, line);
        }
    }
}

void pass_declare_globals(Proposal *proposal)
{
    simplify_globals(proposal, entity_declaration);
}

void pass_zero_initializers(Proposal *proposal)
{
    simplify_globals(proposal, simplify_zero_initializer);
}

void pass_keep_one_member(Proposal *proposal)
{
    Program *program = proposal->program;
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        unsigned count =
            entity->global.initializer ? scope_resolve(program->scope, entity->global.type)->count : 0;
        for (unsigned member = 0; member < MIN(count, MAX_MEMBERS); member++) {
            g_autofree char *line = proposal_takes(proposal) ? simplify_keep_member(entity, member) : NULL;
            if (line) {
                program_add_line(program, line);
                return;
            }
        }
    }
}

void pass_drop_decorations(Proposal *proposal)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        for (size_t i = 0; i < simplify_decoration_count; i++) {
            g_autofree char *text = simplify_decoration(at.instruction, i);
            if (text && proposal_takes(proposal)) {
                place_replace(proposal->program, &at, text);
            }
        }
    }
}

void pass_drop_global_decorations(Proposal *proposal)
{
    Program *program = proposal->program;
    for (guint i = 0; i < program->entities->len; i++) {
        for (size_t kind = 0; kind < simplify_global_decoration_count; kind++) {
            const Entity *entity = program->entities->pdata[i];
            g_autofree char *line =
                entity->kind == ENTITY_GLOBAL ? simplify_global_decoration(entity, kind) : NULL;
            if (line && proposal_takes(proposal)) {
                program_add_line(program, line);
            }
        }
    }
}

void pass_name_globals_plainly(Proposal *proposal)
{
    for (guint i = 0; i < proposal->program->entities->len; i++) {
        const Entity *entity = proposal->program->entities->pdata[i];
        if (*entity->name == '@' && proposal_takes(proposal) &&
            simplify_global_name(proposal->program, entity)) {
            return;
        }
    }
}

/* Later arguments go first, so that the earlier ones keep their numbers. */
void pass_simplify_calls(Proposal *proposal)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        if (at.instruction->operation != at.instruction->opcode || !instruction_is(at.instruction, "call")) {
            continue;
        }
        if (proposal_takes(proposal)) {
            simplify_call(proposal->program, &at, G_MAXUINT);
        }
        for (unsigned i = at.instruction->operand_count; i-- > 0;) {
            if (proposal_takes(proposal)) {
                simplify_call(proposal->program, &at, i);
            }
        }
    }
}

static bool is_strict(const Program *program, const Function *function)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (at.function == function &&
            g_str_has_prefix(at.instruction->operation, "llvm.experimental.constrained.")) {
            return true;
        }
    }
    return false;
}

void pass_drop_function_attributes(Proposal *proposal)
{
    Program *program = proposal->program;
    for (guint f = 0; f < program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(program, f);
        const char *least = is_strict(program, function) ? " strictfp" : "";
        if (!g_str_equal(function->suffix, least) &&
            !attributes_find(program->scope, function->suffix, "target-cpu") && proposal_takes(proposal)) {
            function->suffix = least;
        }
        g_autofree char *convention = g_strconcat(attributes_kernel_convention(function->prefix), " ", NULL);
        if (convention && !g_str_equal(convention, function->prefix) && proposal_takes(proposal)) {
            function->prefix = text_intern(convention);
        }
        if (*function->prefix && !target_backend(proposal->target)->has_only_kernels &&
            proposal_takes(proposal)) {
            function->prefix = "";
        }
        if (function->is_variadic && proposal_takes(proposal)) {
            function->is_variadic = false;
        }
        for (guint i = 0; i < function->parameters->len; i++) {
            if (*FUNCTION_PARAMETER(function, i)->attributes && proposal_takes(proposal)) {
                FUNCTION_PARAMETER(function, i)->attributes = "";
            }
        }
    }
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_DECLARATION && attributes_group_of(entity->attributes) &&
            proposal_takes(proposal)) {
            simplify_drop_declaration_attributes(program, entity);
        }
    }
}

void pass_drop_grouped_attributes(Proposal *proposal)
{
    for (guint i = 0; i < proposal->program->entities->len; i++) {
        const Entity *entity = proposal->program->entities->pdata[i];
        if (entity->kind != ENTITY_ATTRIBUTES) {
            continue;
        }
        g_autoptr(GString) line = g_string_new_len(entity->text, entity->attributes - entity->text);
        for (Attribute one = {0}; attributes_next(entity->attributes, &one);) {
            if (text_has_word("target-cpu strictfp", one.key) || !proposal_takes(proposal)) {
                g_string_append_len(g_string_append_c(line, ' '), one.start, (gssize)one.length);
            }
        }
        program_add_line(proposal->program, g_string_append(line, " }")->str);
    }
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
                resize_vectors(proposal->program, from, shorter[i]);
                return;
            }
        }
    }
}
