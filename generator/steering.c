#include "generator/steering.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <string.h>

enum {
    MAX_TRAITS = 8,
    GLOBAL_WORD = 5,
    FUNCTION_WORD = 6,
    PARAMETER_WORD = 8,
    FORBIDS = 1, /* the low bit of a trait to blame: one failure is final */
};

typedef struct {
    guint32 successes;
    guint16 failures;
    guint16 rewards;
} Tally;

G_STATIC_ASSERT(sizeof(Tally) == sizeof(gpointer));

struct Steering {
    GHashTable *tallies; /* the value is the Tally itself */
    const Steering *relative;
};

typedef struct {
    guint32 exact; /* the operation, its types, and an atomic's scope and ordering */
    guint32 form;  /* the operation and its types */
    guint32 others[MAX_TRAITS];
    unsigned count;
} Traits;

Steering *steering_new(const Steering *relative)
{
    return g_memdup2(&(Steering){g_hash_table_new(NULL, NULL), relative}, sizeof(Steering));
}

void steering_free(Steering *steering)
{
    if (steering) {
        g_hash_table_unref(steering->tallies);
        g_free(steering);
    }
}

static Tally get(const Steering *steering, guint32 trait)
{
    gpointer packed = g_hash_table_lookup(steering->tallies, GUINT_TO_POINTER(trait));
    Tally tally;
    memcpy(&tally, (void *)&packed, sizeof tally);
    return tally;
}

static void put(Steering *steering, guint32 trait, Tally tally)
{
    gpointer packed;
    memcpy((void *)&packed, &tally, sizeof tally);
    g_hash_table_insert(steering->tallies, GUINT_TO_POINTER(trait), packed);
}

static guint32 mix(guint32 hash, guint32 more)
{
    return (guint32)((((guint64)hash << 32 | more) * 0x9E3779B97F4A7C15U) >> 32) & ~(guint32)FORBIDS;
}

static guint32 type_trait(const Type *type)
{
    return mix(1, type->hash);
}

static guint32 parameter_trait(const Type *type)
{
    return mix(2, type->hash);
}

static Traits traits_of(const Instruction *instruction)
{
    const Type *result = instruction->type ? instruction->type : type_of("void");
    guint32 operation = mix(3, g_str_hash(instruction->operation));
    guint32 scalars = mix(mix(operation, 4), result->scalar->hash);
    Traits traits = {.form = mix(operation, result->hash), .others = {operation}, .count = 1};
    if (result->kind != TYPE_VOID) {
        traits.others[traits.count++] = type_trait(result);
    }
    const char *tail = instruction->text;
    guint32 constants = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        tail = instruction->text + operand->start + operand->length;
        if (!operand->is_fixed) {
            traits.form = mix(traits.form, operand->type->hash);
            scalars = mix(scalars, operand->type->scalar->hash);
            /* The first character tells a register, undef, poison, zero, a negative number and a global
             * apart. */
            char first = instruction->text[operand->start];
            constants = mix(constants, first > '0' && first <= '9' ? '1' : first);
        }
        if (i == 0 && operand->type != result) {
            traits.others[traits.count++] = type_trait(operand->type);
        }
    }
    traits.others[traits.count++] = scalars;
    traits.exact = traits.form;
    if (instruction_is_atomic(instruction)) {
        g_autofree char *ordering = g_strndup(tail, strcspn(tail, ","));
        traits.others[traits.count++] = mix(g_str_hash(instruction->opcode), g_str_hash(ordering));
        traits.exact = mix(traits.form, g_str_hash(ordering));
    }
    /* These two count for an instruction with constant operands too. */
    traits.others[traits.count++] = mix(mix(scalars, type_is_vector(result)), constants);
    traits.others[traits.count++] = traits.form;
    return traits;
}

/* The words that begin with a letter, outside names; "addrspace(3)" is one. Adds them as traits. */
static void add_words(GArray *traits, guint32 salt, const char *text)
{
    for (const char *at = text; *at;) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
        length += g_str_has_prefix(at, "addrspace(") ? strcspn(at + length, ")") : 0;
        guint32 trait = salt;
        for (size_t i = 0; i < length; i++) {
            trait = trait * 33 + (guchar)at[i];
        }
        trait = mix(salt, trait);
        if ((g_ascii_isalpha(*at) || *at == '.') && length > 1) {
            g_array_append_val(traits, trait);
        }
        /* An odd name is quoted, and then its first sign may be what matters. */
        bool is_name = *at == '@' || *at == '%';
        const char *sign =
            is_name && at[1] == '"' ? at + 2 + strspn(at + 2, "abcdefghijklmnopqrstuvwxyz_") : NULL;
        if (sign) {
            trait = mix(7, (guchar)*sign);
            g_array_append_val(traits, trait);
        }
        at = is_name ? syntax_skip_name(at) : at + MAX(length, 1);
    }
}

/* Of all but the operations: globals, conventions, attributes, calls and debug information. */
static GArray *words_of(const Program *program)
{
    GArray *traits = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        add_words(traits, GLOBAL_WORD, entity->kind == ENTITY_GLOBAL ? entity->text : "");
    }
    for (Place at = {0}; program_next(program, &at);) {
        const Instruction *instruction = at.instruction;
        if (!at.block_index && !at.index) {
            add_words(traits, FUNCTION_WORD, at.function->prefix);
            add_words(traits, FUNCTION_WORD, at.function->suffix);
            add_words(traits, FUNCTION_WORD, at.function->is_variadic ? "..." : "");
            for (guint i = 0; i < at.function->parameters->len; i++) {
                add_words(traits, PARAMETER_WORD, FUNCTION_PARAMETER(at.function, i)->attributes);
            }
        }
        bool has_words = instruction->operation == instruction->opcode &&
                         text_has_word("call indirectbr va_arg", instruction->opcode);
        add_words(traits, FUNCTION_WORD, has_words ? instruction->text : "");
    }
    return traits;
}

static bool is_forbidden(const Steering *steering, guint32 trait)
{
    return steering && get(steering, trait | FORBIDS).failures;
}

/* A trait that has never compiled is given up quickly. One that mostly does is hardly held back. */
static double chance_of(const Steering *steering, guint32 trait)
{
    Tally tally = get(steering, trait);
    double failures = tally.failures;
    return tally.successes ? tally.successes / (tally.successes + 2 * failures)
                           : 1 / (1 + 8 * failures * failures);
}

static bool allows(const Steering *steering, guint32 exact, const guint32 *others, unsigned count,
                   GRand *random)
{
    if (!steering) {
        return true;
    }
    double chance = is_forbidden(steering, exact) ? 0 : is_forbidden(steering->relative, exact) ? 0.02 : 1;
    for (unsigned i = 0; i < count && chance > 0; i++) {
        chance = MIN(chance, chance_of(steering, others[i]));
        if (steering->relative && !get(steering, others[i]).successes) {
            chance = MIN(chance, 2 * chance_of(steering->relative, others[i]));
        }
    }
    return chance >= 1 || g_rand_double(random) < chance;
}

bool steering_allows(const Steering *steering, const Instruction *instruction, GRand *random)
{
    Traits traits = traits_of(instruction);
    return allows(steering, traits.exact, traits.others, traits.count, random);
}

bool steering_allows_parameter(const Steering *steering, const Type *type, GRand *random)
{
    return allows(steering, parameter_trait(type), (guint32[]){type_trait(type), parameter_trait(type)}, 2,
                  random);
}

static bool allows_words(const Steering *steering, guint32 salt, const char *text, GRand *random)
{
    g_autoptr(GArray) traits = g_array_new(FALSE, FALSE, sizeof(guint32));
    add_words(traits, salt, steering ? text : "");
    return allows(steering, 0, (guint32 *)traits->data, traits->len, random);
}

bool steering_allows_global(const Steering *steering, const char *line, GRand *random)
{
    return allows_words(steering, GLOBAL_WORD, line, random);
}

bool steering_allows_words(const Steering *steering, const char *text, GRand *random)
{
    return allows_words(steering, FUNCTION_WORD, text, random);
}

bool steering_allows_attributes(const Steering *steering, const char *text, GRand *random)
{
    return allows_words(steering, PARAMETER_WORD, text, random);
}

bool steering_allows_program(const Steering *steering, const Program *program, GRand *random)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (!instruction_is_terminator(at.instruction) &&
            !steering_allows(steering, at.instruction, random)) {
            return false;
        }
    }
    g_autoptr(GArray) words = words_of(program);
    return allows(steering, 0, (guint32 *)words->data, words->len, random);
}

double steering_promise(const Steering *steering, const Form *form)
{
    guint32 trait = mix(mix(3, g_str_hash(form->operation)), form->result->hash);
    for (guint i = 0; i < form->operands->len; i++) {
        trait = FORM_OPERAND(form, i)->choices ? trait : mix(trait, FORM_OPERAND(form, i)->type->hash);
    }
    Tally tally = steering ? get(steering, trait) : (Tally){0};
    return (1.0 + tally.rewards) / (2.0 + tally.successes + 8.0 * tally.failures);
}

static void add_success(Steering *steering, guint32 trait, bool was_new)
{
    Tally tally = get(steering, trait);
    tally.successes += tally.successes < G_MAXUINT32;
    tally.rewards += was_new && tally.rewards < G_MAXUINT16;
    put(steering, trait, tally);
}

/* One with a constant operand may have been folded away, and then proves nothing. */
static bool has_only_registers(const Instruction *instruction)
{
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        if (!instruction->operands[i].is_fixed && !instruction_operand_is_register(instruction, i)) {
            return false;
        }
    }
    return true;
}

void steering_note_success(Steering *steering, const Program *program, bool was_new)
{
    g_autoptr(GArray) words = words_of(program);
    for (guint i = 0; i < words->len; i++) {
        add_success(steering, g_array_index(words, guint32, i), false);
    }
    for (Place at = {0}; program_next(program, &at);) {
        Traits traits = traits_of(at.instruction);
        for (unsigned i = has_only_registers(at.instruction) ? 0 : traits.count - 2; i < traits.count; i++) {
            add_success(steering, traits.others[i], was_new);
        }
        for (guint i = 0; !at.block_index && !at.index && i < at.function->parameters->len; i++) {
            add_success(steering, parameter_trait(FUNCTION_PARAMETER(at.function, i)->type), false);
        }
    }
}

static void add_trait(GArray *traits, guint32 trait)
{
    g_array_append_val(traits, trait);
}

GArray *steering_traits_to_blame(const Program *reduced, const Instruction *culprit)
{
    GArray *blamed = words_of(reduced);
    for (Place at = {0}; program_next(reduced, &at);) {
        bool is_bare = !culprit && instruction_is(at.instruction, "ret") && !at.block_index && !at.index;
        for (guint i = 0; is_bare && i < at.function->parameters->len; i++) {
            /* The reducer leaves an attribute only if the type can be passed without it. */
            if (*FUNCTION_PARAMETER(at.function, i)->attributes) {
                continue;
            }
            const Type *type = FUNCTION_PARAMETER(at.function, i)->type;
            add_trait(blamed, parameter_trait(type) | (at.function->parameters->len == 1 ? FORBIDS : 0));
            add_trait(blamed, type_trait(type));
        }
        if (culprit && culprit != at.instruction) {
            continue;
        }
        Traits traits = traits_of(at.instruction);
        g_array_append_vals(blamed, traits.others, traits.count);
        if (culprit && has_only_registers(culprit)) {
            add_trait(blamed, traits.exact | FORBIDS);
        }
    }
    return blamed;
}

void steering_blame(Steering *steering, guint32 trait)
{
    Tally tally = get(steering, trait);
    tally.failures += tally.failures < G_MAXUINT16;
    put(steering, trait, tally);
}

unsigned steering_familiarity(const Steering *steering, const Instruction *instruction)
{
    Traits traits = traits_of(instruction);
    unsigned least = G_MAXUINT;
    for (unsigned i = 0; i < traits.count; i++) {
        least = MIN(least, steering ? get(steering, traits.others[i]).successes : 0);
    }
    return least;
}

bool steering_forbids_type(const Steering *steering, const Type *type)
{
    return is_forbidden(steering, parameter_trait(type));
}

bool steering_forbids(const Steering *steering, const Instruction *instruction)
{
    return is_forbidden(steering, traits_of(instruction).exact);
}
