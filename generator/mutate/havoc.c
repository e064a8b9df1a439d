/*
 * generator_havoc(): writes a snippet anew from its last operation back to its parameters, and departs from
 * the original at a few places. So nothing in a mutant is dead, and each change is one that a pattern can
 * tell.
 */
#include "generator/build/builder.h"
#include "ir/attributes.h"

#include "generator/mutate/related.h"
#include "generator/mutate/snippet.h"
#include "generator/random.h"
#include "ir/edit.h"

#include <string.h>

enum {
    MAX_SIZE = 40, /* of an original, in instructions */
    MAX_RETYPED = 4,
};

typedef enum {
    HAVOC_NONE,
    /* Of an operation. */
    HAVOC_RESPELL, /* other flags, predicates or immediates */
    HAVOC_SIMILAR, /* a like operation */
    HAVOC_RETYPE,  /* other types, throughout the snippet */
    HAVOC_COMMUTE,
    HAVOC_SHAKE, /* other types perhaps, and several other immediates and operands */
                 /* Of one of its operands. */
    HAVOC_PLAIN_CONSTANT,
    HAVOC_CONSTANT,
    HAVOC_ANOTHER, /* any value at hand, or a new one */
    HAVOC_COMPUTE, /* a conversion, a comparison or a load */
    HAVOC_WRAP,    /* passed through any operation */
    HAVOC_NEST,    /* passed through one like its user */
    HAVOC_BYPASS,  /* one of its own operands */
    HAVOC_GRAFT,   /* a copy of other code, from this snippet or the donor */
    HAVOC_COUNT,
} Havoc;

static const unsigned havoc_weights[HAVOC_COUNT] = {
    [HAVOC_RESPELL] = 10,        [HAVOC_SIMILAR] = 10,  [HAVOC_RETYPE] = 12, [HAVOC_COMMUTE] = 4,
    [HAVOC_PLAIN_CONSTANT] = 10, [HAVOC_CONSTANT] = 10, [HAVOC_ANOTHER] = 8, [HAVOC_COMPUTE] = 6,
    [HAVOC_WRAP] = 12,           [HAVOC_NEST] = 18,     [HAVOC_BYPASS] = 4,  [HAVOC_GRAFT] = 14,
};

/* One copying of a snippet's code into the builder. */
typedef struct Rewriter {
    Builder *builder;
    const Program *original;
    const Program *donor;
    const Block *block;
    Havoc mutations[MAX_SIZE];
    Value copies[MAX_SIZE]; /* by position in the block; no name until it has been copied */
    GArray *parameters;     /* of Value, likewise */
    const Form *pivot;      /* what the instruction with HAVOC_RETYPE becomes */
    const Type *old_types[MAX_RETYPED];
    const Type *new_types[MAX_RETYPED];
    unsigned retyped;
    unsigned flip_percent; /* of parameters, between uniform and divergent */
    GPtrArray *strings;    /* that live as long as the mutation */
} Rewriter;

static Value copy_instruction(Rewriter *rewriter, guint position);

static const char *keep(Rewriter *rewriter, char *text)
{
    g_ptr_array_add(rewriter->strings, text);
    return text;
}

static const Type *retype(const Rewriter *rewriter, const Type *type)
{
    for (unsigned i = 0; i < rewriter->retyped; i++) {
        if (rewriter->old_types[i] == type) {
            return rewriter->new_types[i];
        }
    }
    return type;
}

/* The position of the earlier instruction that defines the operand, or -1. */
static int find_definition(const Rewriter *rewriter, const Instruction *user, unsigned index)
{
    for (guint i = 0; BLOCK_INSTRUCTION(rewriter->block, i) != user; i++) {
        const char *name = BLOCK_INSTRUCTION(rewriter->block, i)->name;
        if (name && instruction_operand_is(user, index, name)) {
            return (int)i;
        }
    }
    return -1;
}

static const char *copy_parameter(Rewriter *rewriter, const Instruction *user, unsigned index,
                                  const Type *type)
{
    const Function *function = PROGRAM_FUNCTION(rewriter->original, 0);
    const char *uniform = rewriter->builder->dialect->backend->uniform_attribute;
    for (guint i = 0; i < function->parameters->len; i++) {
        const Parameter *old = FUNCTION_PARAMETER(function, i);
        Value *copy = &g_array_index(rewriter->parameters, Value, i);
        if (!instruction_operand_is(user, index, old->name)) {
            continue;
        }
        if (!copy->name) {
            bool was_uniform = uniform && (edit_is_kernel(function) || g_str_equal(old->attributes, uniform));
            bool is_uniform =
                uniform && was_uniform != random_percent(rewriter->builder->random, rewriter->flip_percent);
            const char *attributes = is_uniform                         ? uniform
                                     : was_uniform || type != old->type ? ""
                                                                        : snippet_attributes(old);
            *copy = (Value){builder_add_parameter(rewriter->builder, type, attributes), type};
        }
        return copy->type == type ? copy->name : NULL;
    }
    return NULL;
}

/* The operand as it was. NULL if that is not of the type. */
static const char *copy_operand(Rewriter *rewriter, const Instruction *user, unsigned index, const Type *type)
{
    if (!instruction_operand_is_register(user, index)) {
        const char *constant =
            user->operands[index].type == type ? keep(rewriter, instruction_operand(user, index)) : NULL;
        if (constant && strchr(constant, '@')) {
            edit_import(rewriter->builder->program, rewriter->original, constant);
        }
        return constant;
    }
    int position = find_definition(rewriter, user, index);
    if (position < 0) {
        return copy_parameter(rewriter, user, index, type);
    }
    Value copy = retype(rewriter, user->operands[index].type) == type ? copy_instruction(rewriter, position)
                                                                      : (Value){0};
    return copy.type == type ? copy.name : NULL;
}

static const Form *find_form(const Rewriter *rewriter, const Instruction *instruction)
{
    const Type **types = g_newa(const Type *, instruction->operand_count + 1);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        types[i] = operand->is_fixed ? operand->type : retype(rewriter, operand->type);
    }
    return catalogue_find_form(rewriter->builder->generator->catalogue, instruction->operation,
                               retype(rewriter, instruction->type), types, instruction->operand_count);
}

/* Writes the form with `value` as one of its operands. */
static const char *pass_through(Builder *builder, const Form *form, const char *value, const Type *type)
{
    guint count = form && value ? form->operands->len : 0;
    const char **given = g_newa0(const char *, count + 1);
    for (guint i = 0, first = random_below(builder->random, count); i < count; i++) {
        const FormOperand *operand = FORM_OPERAND(form, (first + i) % count);
        if (operand->type == type && !operand->choices && operand->role == ROLE_VALUE) {
            given[(first + i) % count] = value;
            return builder_emit_form_on(builder, form, given);
        }
    }
    return NULL;
}

static const char *wrap(Builder *builder, const char *value, const Type *type, bool keeps_type)
{
    for (int tries = 0; value && *value == '%' && tries < 12; tries++) {
        const Form *form = builder_choose_form(builder, type);
        const char *name =
            form && (form->result == type || !keeps_type) ? pass_through(builder, form, value, type) : NULL;
        if (name) {
            return name;
        }
    }
    return value;
}

static const char *nest(Rewriter *rewriter, const Instruction *user, const char *value, const Type *type)
{
    Builder *builder = rewriter->builder;
    const Form *form = random_percent(builder->random, 35) ? find_form(rewriter, user)
                                                           : related_choose_similar(builder, user);
    const char *name = form && form->result == type ? pass_through(builder, form, value, type) : NULL;
    return name ? name : value;
}

static const char *bypass(Rewriter *rewriter, const Instruction *user, unsigned index, const Type *type)
{
    int position = find_definition(rewriter, user, index);
    const Instruction *skipped = position >= 0 ? BLOCK_INSTRUCTION(rewriter->block, position) : NULL;
    unsigned inner = skipped ? random_below(rewriter->builder->random, skipped->operand_count) : 0;
    return skipped && skipped->operand_count && !skipped->operands[inner].is_fixed
               ? copy_operand(rewriter, skipped, inner, type)
               : NULL;
}

static void begin_rewrite(Rewriter *rewriter, Builder *builder, const Program *original, GPtrArray *strings)
{
    *rewriter = (Rewriter){builder,
                           original,
                           NULL,
                           SNIPPET_BLOCK(original),
                           .parameters = g_array_new(FALSE, TRUE, sizeof(Value)),
                           .strings = strings};
    g_array_set_size(rewriter->parameters, PROGRAM_FUNCTION(original, 0)->parameters->len);
}

static Havoc draw_havoc(GRand *random)
{
    Havoc chosen = HAVOC_NONE;
    for (unsigned havoc = HAVOC_RESPELL, total = 0; havoc < HAVOC_COUNT; havoc++) {
        total += havoc_weights[havoc];
        chosen = random_below(random, total) < havoc_weights[havoc] ? havoc : chosen;
    }
    return chosen;
}

/* A snippet's own code comes back on the same parameters, slightly changed, as the big patterns have it. */
static const char *graft(Rewriter *rewriter, const Type *type)
{
    GRand *random = rewriter->builder->random;
    bool is_own = !rewriter->donor || random_percent(random, 60);
    Rewriter source;
    begin_rewrite(&source, rewriter->builder, is_own ? rewriter->original : rewriter->donor,
                  rewriter->strings);
    g_autoptr(GArray) unshared = source.parameters;
    source.parameters = is_own && random_percent(random, 70) ? rewriter->parameters : unshared;
    int root = -1;
    for (guint i = 0, found = 0; i < source.block->instructions->len; i++) {
        root = BLOCK_INSTRUCTION(source.block, i)->type == type && !random_below(random, ++found) ? (int)i
                                                                                                  : root;
    }
    static const Havoc slight[] = {HAVOC_SIMILAR, HAVOC_CONSTANT, HAVOC_COMMUTE};
    guint place = random_below(random, root + 1);
    source.mutations[place] = is_own ? slight[random_below(random, G_N_ELEMENTS(slight))] : HAVOC_NONE;
    return root >= 0 ? copy_instruction(&source, root).name : NULL;
}

/* NULL leaves the operand to the builder. */
static const char *havoc_operand(Rewriter *rewriter, const Instruction *user, unsigned index,
                                 const Type *type, Havoc havoc)
{
    static const int plain[] = {0, 0, 0, 1, -1};
    Builder *builder = rewriter->builder;
    Role role = builder_role_of(user, index);
    switch (havoc) {
    case HAVOC_RESPELL:
        return FORM_ANY_IMMEDIATE;
    case HAVOC_PLAIN_CONSTANT: {
        int value = plain[random_below(builder->random, G_N_ELEMENTS(plain))];
        return keep(rewriter, constant_splat(type, role == ROLE_VALUE ? value : role != ROLE_INDEX));
    }
    case HAVOC_CONSTANT:
        return keep(rewriter, constant_random(builder->random, type, role, user->operands[0].type->count));
    case HAVOC_COMPUTE:
        return builder_compute(builder, type, builder_any_type(builder));
    case HAVOC_WRAP:
        return wrap(builder, copy_operand(rewriter, user, index, type), type, true);
    case HAVOC_NEST:
        return nest(rewriter, user, copy_operand(rewriter, user, index, type), type);
    case HAVOC_BYPASS:
        return role == ROLE_VALUE ? bypass(rewriter, user, index, type) : NULL;
    case HAVOC_GRAFT:
        return graft(rewriter, type);
    default:
        return NULL;
    }
}

/* One of those that are, or are not, fixed. Past the last operand if there is none. */
static unsigned choose_operand(GRand *random, const Instruction *instruction, bool is_fixed)
{
    unsigned chosen = instruction->operand_count;
    for (unsigned i = 0, found = 0; i < instruction->operand_count; i++) {
        bool is_open = instruction->operands[i].is_fixed == is_fixed &&
                       !g_str_has_prefix(instruction->operation, "llvm.mem");
        chosen = is_open && !random_below(random, ++found) ? i : chosen;
    }
    return chosen;
}

static Havoc shake(GRand *random, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    if (operand->is_fixed) {
        unsigned fixed = 0;
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            fixed += instruction->operands[i].is_fixed;
        }
        return random_percent(random, 70 / fixed) ? HAVOC_RESPELL : HAVOC_NONE;
    }
    unsigned draw = random_below(random, operand->type->kind == TYPE_INTEGER ? 100 : 300);
    return draw < 30   ? HAVOC_PLAIN_CONSTANT
           : draw < 40 ? HAVOC_CONSTANT
           : draw < 55 ? HAVOC_ANOTHER
                       : HAVOC_NONE;
}

static bool changes_types(const Rewriter *rewriter, const Instruction *instruction)
{
    bool changes = retype(rewriter, instruction->type) != instruction->type;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        changes = changes || (!operand->is_fixed && retype(rewriter, operand->type) != operand->type);
    }
    return changes;
}

/* What the instruction becomes, or NULL if it keeps its text. */
static const Form *choose_form(const Rewriter *rewriter, const Instruction *instruction, Havoc havoc)
{
    return havoc == HAVOC_RETYPE || (havoc == HAVOC_SHAKE && rewriter->pivot) ? rewriter->pivot
           : havoc == HAVOC_SIMILAR ? related_choose_similar(rewriter->builder, instruction)
           : havoc == HAVOC_RESPELL || havoc == HAVOC_SHAKE || changes_types(rewriter, instruction)
               ? find_form(rewriter, instruction)
               : NULL;
}

static const char *old_value_for_form(Rewriter *rewriter, const Instruction *old, unsigned index,
                                      const Form *form)
{
    const FormOperand *operand = FORM_OPERAND(form, index);
    bool is_same = form->operation == old->operation;
    /* A constant may be out of range for another operation or type. */
    bool may_stay = operand->choices
                        ? is_same && !operand->limit && old->operands[index].is_fixed
                        : !old->operands[index].is_fixed &&
                              (operand->role == ROLE_VALUE || instruction_operand_is_register(old, index));
    return may_stay ? copy_operand(rewriter, old, index, operand->type) : NULL;
}

static Value copy_instruction(Rewriter *rewriter, guint position)
{
    if (rewriter->copies[position].type) {
        return rewriter->copies[position];
    }
    Builder *builder = rewriter->builder;
    const Instruction *old = BLOCK_INSTRUCTION(rewriter->block, position);
    Havoc havoc = rewriter->mutations[position];
    const Form *form = choose_form(rewriter, old, havoc);
    unsigned count = form ? form->operands->len : old->operand_count;
    unsigned mutated = havoc == HAVOC_RESPELL || havoc >= HAVOC_PLAIN_CONSTANT
                           ? choose_operand(builder->random, old, havoc == HAVOC_RESPELL)
                           : G_MAXUINT;
    const char **values = g_newa0(const char *, MAX(count, 2));
    for (unsigned i = 0; i < MIN(count, old->operand_count); i++) {
        const Type *type = form ? FORM_OPERAND(form, i)->type : old->operands[i].type;
        if (!form && old->operands[i].is_fixed) {
            continue;
        }
        Havoc own = havoc == HAVOC_SHAKE && form ? shake(builder->random, old, i)
                    : i == mutated               ? havoc
                                                 : HAVOC_NONE;
        own = own == HAVOC_RESPELL && !(form && FORM_OPERAND(form, i)->choices) ? HAVOC_NONE : own;
        values[i] = own    ? havoc_operand(rewriter, old, i, type, own)
                    : form ? old_value_for_form(rewriter, old, i, form)
                           : copy_operand(rewriter, old, i, type);
    }
    if (havoc == HAVOC_COMMUTE && !form && count >= 2 && builder_role_of(old, 1) == ROLE_VALUE &&
        old->operands[0].type == old->operands[1].type && values[0] && values[1]) {
        const char *first = values[0];
        values[0] = values[1];
        values[1] = first;
    }
    if (!form && old->callee) {
        edit_import(builder->program, rewriter->original, old->callee);
    }
    const char *name =
        form ? builder_emit_form_on(builder, form, values) : builder_emit_copy(builder, old, values);
    return rewriter->copies[position] = (Value){name, form ? form->result : old->type};
}

static void add_retyping(Rewriter *rewriter, const Type *old, const Type *new)
{
    if (old != new && retype(rewriter, old) == old && rewriter->retyped < MAX_RETYPED && type_is_plain(old) &&
        type_is_plain(new)) {
        rewriter->old_types[rewriter->retyped] = old;
        rewriter->new_types[rewriter->retyped++] = new;
    }
}

/* Another overload of an intrinsic; an instruction on another type, or in another address space. */
static void plan_retyping(Rewriter *rewriter, const Instruction *instruction)
{
    Builder *builder = rewriter->builder;
    Catalogue *catalogue = builder->generator->catalogue;
    const Intrinsic *intrinsic = catalogue_find_intrinsic(catalogue, instruction->operation);
    for (int tries = 0; !rewriter->pivot && tries < 6; tries++) {
        const GPtrArray *forms = intrinsic ? intrinsic->forms
                                 : random_percent(builder->random, 30)
                                     ? related_list(builder, instruction)
                                     : catalogue_instruction_forms(catalogue, builder_any_type(builder));
        for (guint i = 0, found = 0; i < forms->len; i++) {
            const Form *form = forms->pdata[i];
            bool fits = form->operation == instruction->operation &&
                        (form->cost <= BUILDER_TOLERABLE_COST || (intrinsic && intrinsic->is_target));
            rewriter->pivot = fits && !random_below(builder->random, ++found) ? form : rewriter->pivot;
        }
    }
    if (rewriter->pivot) {
        add_retyping(rewriter, instruction->type, rewriter->pivot->result);
    }
    for (guint i = 0; rewriter->pivot && i < MIN(rewriter->pivot->operands->len, instruction->operand_count);
         i++) {
        add_retyping(rewriter, instruction->operands[i].type, FORM_OPERAND(rewriter->pivot, i)->type);
    }
}

static void plan_mutations(Rewriter *rewriter, guint root)
{
    GRand *random = rewriter->builder->random;
    rewriter->flip_percent = random_percent(random, 15) ? 50 : 0;
    const Instruction *last = BLOCK_INSTRUCTION(rewriter->block, root);
    const Intrinsic *intrinsic =
        catalogue_find_intrinsic(rewriter->builder->generator->catalogue, last->operation);
    /* A target intrinsic has a pattern for each mix of types, immediates and zeros, so those change together.
     */
    if (intrinsic && intrinsic->is_target && random_percent(random, 65)) {
        rewriter->mutations[root] = HAVOC_SHAKE;
        if (random_percent(random, 60)) {
            plan_retyping(rewriter, last);
        }
        return;
    }
    do {
        guint one = random_below(random, root + 1);
        guint other = random_below(random, root + 1);
        guint position = random_percent(random, 50) ? MAX(one, other) : one;
        Havoc havoc = draw_havoc(random);
        if (havoc != HAVOC_RETYPE || !rewriter->pivot) {
            rewriter->mutations[position] = havoc;
        }
        if (havoc == HAVOC_RETYPE && !rewriter->pivot) {
            plan_retyping(rewriter, BLOCK_INSTRUCTION(rewriter->block, position));
        }
    } while (random_percent(random, 45));
}

static bool can_havoc(const Program *program)
{
    return snippet_is(program) && SNIPPET_BLOCK(program)->instructions->len <= MAX_SIZE;
}

Program *generator_havoc(const Generator *generator, const Program *snippet, const Program *donor)
{
    if (!can_havoc(snippet)) {
        return NULL;
    }
    GRand *random = generator->random;
    const Function *function = PROGRAM_FUNCTION(snippet, 0);
    g_auto(Builder) builder = {0};
    bool is_kernel = edit_is_kernel(function) && random_percent(random, 50);
    const char *suffix =
        random_percent(random, 10) ? builder_choose_attributes(generator, 70) : function->suffix;
    bool keeps_strictness =
        !attributes_find(NULL, suffix, "strictfp") == !attributes_find(NULL, function->suffix, "strictfp");
    builder_begin_snippet(&builder, generator, is_kernel, keeps_strictness ? suffix : function->suffix);
    builder.target_percent = random_percent(random, 30) ? builder.target_percent : 0;

    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    Rewriter rewriter;
    begin_rewrite(&rewriter, &builder, snippet, strings);
    g_autoptr(GArray) parameters = rewriter.parameters;
    bool suits =
        donor && can_havoc(donor) &&
        (attributes_find(NULL, PROGRAM_FUNCTION(donor, 0)->suffix, "strictfp") != NULL) == builder.is_strict;
    rewriter.donor = suits ? donor : NULL;
    guint root =
        random_percent(random, 90) ? snippet_root_index(snippet) : rewriter.block->instructions->len - 2;
    plan_mutations(&rewriter, root);
    Value result = copy_instruction(&rewriter, root);
    if (result.name && type_is_plain(result.type) && random_percent(random, 15)) {
        wrap(&builder, result.name, result.type, false);
    }
    return builder_end_snippet(&builder);
}
