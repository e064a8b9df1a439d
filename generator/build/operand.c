/* Where the builder gets operands: earlier values, parameters, globals, constants, and new code. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    MAX_PARAMETERS = 12,
    MAX_DEPTH = 3,
    RECENT_VALUES = 5,
    CAST_PERCENT = 6,   /* of addresses: made from an integer */
    ECHO_DISTANCE = 12, /* in instructions */
    TWICE_PERCENT = 8,  /* of the chances to give one instruction the same operand again */
};

/* The latest unused value makes the longest chains. */
static const char *existing_value(Builder *builder, const Type *type)
{
    Value *chosen = NULL;
    unsigned seen = 0;
    for (guint i = builder->values->len; i-- > 0 && seen < 6;) {
        Value *value = BUILDER_VALUE(builder, i);
        if (value->type != type ||
            (value->taken_for == builder->attempts && !random_percent(builder->random, TWICE_PERCENT))) {
            continue;
        }
        if (!value->is_used && random_percent(builder->random, 85)) {
            chosen = value;
            break;
        }
        /* A pattern seldom has one value in two places, and most that do are folded away first. */
        bool may_repeat =
            type->kind == TYPE_POINTER || random_percent(builder->random, builder->style.reuse_percent);
        if (may_repeat && random_below(builder->random, ++seen) == 0) {
            chosen = value;
        }
    }
    return chosen ? chosen->name : NULL;
}

const char *builder_add_parameter(Builder *builder, const Type *type, const char *attributes)
{
    if (!steering_allows_parameter(builder->generator->steering, type, builder->random)) {
        return NULL;
    }
    const char *name = builder_new_name(builder, 'a');
    /* A kernel's are all uniform. */
    bool is_implied = edit_is_kernel(builder->function) &&
                      g_strcmp0(attributes, builder->dialect->backend->uniform_attribute) == 0;
    bool is_kept =
        !is_implied && steering_allows_attributes(builder->generator->steering, attributes, builder->random);
    function_add_parameter(builder->function, type, is_kept ? attributes : "", name);
    builder_add_value(builder, name, type, true);
    return name;
}

static const char *new_parameter(Builder *builder, const Type *type)
{
    Function *function = builder->function;
    bool is_crowded = function->parameters->len >= MAX_PARAMETERS * (type->kind == TYPE_POINTER ? 2U : 1U);
    if (!builder->may_add_parameters || is_crowded ||
        (builder->generator->runnable && type->scalar->kind == TYPE_POINTER)) {
        return NULL;
    }
    const char *uniform = builder->dialect->backend->uniform_attribute;
    const char *attribute = "";
    if (uniform && random_percent(builder->random, 30)) {
        attribute = uniform;
    } else if (type->kind == TYPE_INTEGER && type->bits < 32 && random_percent(builder->random, 30)) {
        attribute = random_percent(builder->random, 50) ? "zeroext " : "signext ";
    }
    return builder_add_parameter(builder, type, attribute);
}

static const char *compute(Builder *builder, const Type *type, const Type *source, unsigned load_percent)
{
    bool converts = type->scalar->kind != TYPE_POINTER && !type_is_aggregate(type) &&
                    !type_is_aggregate(source) && !random_percent(builder->random, load_percent);
    const GPtrArray *forms = catalogue_instruction_forms(builder->generator->catalogue,
                                                         converts ? type_like(type, source->scalar) : type);
    const Form *chosen = NULL;
    for (guint i = 0, total = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        if (form->result == type && (converts || g_str_equal(form->operation, "load"))) {
            total += form->weight;
            chosen = random_below(builder->random, total) < form->weight ? form : chosen;
        }
    }
    return chosen ? builder_emit_form(builder, chosen) : NULL;
}

const char *builder_compute(Builder *builder, const Type *type, const Type *source)
{
    return compute(builder, type, source, type->scalar->bits == 1 ? 10 : 50);
}

static const char *new_register(Builder *builder, const Type *type)
{
    const Type *source = builder_current_type(builder);
    bool converts = source != type && random_percent(builder->random, type->scalar->bits == 1 ? 65 : 25);
    const char *made = NULL;
    if (builder->depth < MAX_DEPTH && type->kind != TYPE_POINTER &&
        (converts || !builder->may_add_parameters ||
         random_percent(builder->random, builder->style.load_percent))) {
        builder->depth++;
        made = compute(builder, type, source, converts ? 0 : 100);
        builder->depth--;
    }
    return made ? made : new_parameter(builder, type);
}

const char *builder_obtain_register(Builder *builder, const Type *type)
{
    const char *existing = existing_value(builder, type);
    bool is_flag = type->scalar->bits == 1 && !builder->is_snippet && !builder->style.repertoire_count;
    const char *made =
        existing && random_percent(builder->random, is_flag ? 50 : 88) ? NULL : new_register(builder, type);
    const char *name = made ? made : existing;
    for (guint i = builder->values->len; name && i-- > 0;) {
        if (BUILDER_VALUE(builder, i)->name == name) {
            BUILDER_VALUE(builder, i)->taken_for = builder->attempts;
            break;
        }
    }
    return name;
}

/* One of the last few scalar integers that were computed, or NULL. `bits` is its width, or 0 for any. */
static const Value *recent_integer(const Builder *builder, unsigned bits)
{
    const Value *chosen = NULL;
    for (guint i = builder->values->len - MIN(builder->values->len, RECENT_VALUES), seen = 0;
         i < builder->values->len; i++) {
        const Value *value = BUILDER_VALUE(builder, i);
        if (value->type->kind == TYPE_INTEGER &&
            (bits ? value->type->bits == bits : value->type->bits <= 64) &&
            !random_below(builder->random, ++seen)) {
            chosen = value;
        }
    }
    return chosen;
}

const char *builder_cast_address(Builder *builder, const Type *pointer)
{
    const Value *number =
        recent_integer(builder, dialect_pointer_bits(builder->dialect, pointer->address_space));
    const char *name = number && !dialect_rare_space(builder->dialect, pointer->address_space) &&
                               !builder->dialect->backend->has_only_kernels
                           ? builder_emit(builder, pointer, "inttoptr %s %s to %s", number->type->text,
                                          number->name, pointer->text)
                           : NULL;
    if (name) {
        BUILDER_VALUE(builder, builder->values->len - 1)->is_used = true;
    }
    return name;
}

/* Base plus offset, as addressing modes want it. */
static char *obtain_address(Builder *builder, const Type *pointer)
{
    GRand *random = builder->random;
    if (builder->generator->runnable) {
        return g_strdup(
            builder_scratch_address(builder, random_below(random, 2) * BUILDER_SCRATCH_BYTES / 2));
    }
    if (!dialect_has_space(builder->dialect, pointer->address_space)) {
        return g_strdup(builder_obtain_register(builder, pointer));
    }
    g_autofree char *base = random_percent(random, builder->style.global_percent)
                                ? builder_global_address(builder, pointer->address_space)
                                : NULL;
    base = base || !random_percent(random, CAST_PERCENT) ? base
                                                         : g_strdup(builder_cast_address(builder, pointer));
    base = base ? base : g_strdup(builder_obtain_register(builder, pointer));
    if (!base || builder->depth >= MAX_DEPTH || random_percent(random, 60)) {
        return g_steal_pointer(&base);
    }
    g_autofree char *offset = random_item(random, "1,2,4,7,16,63,255,1023,-1,-4,4096,100000", ',');
    const Value *index = random_percent(random, 45) ? recent_integer(builder, 0) : NULL;
    unsigned element_bits = 8U << random_below(random, 4);
    const char *address = builder_emit(
        builder, pointer, "getelementptr %si%u, %s %s, %s %s", random_percent(random, 50) ? "inbounds " : "",
        element_bits, pointer->text, base, index ? index->type->text : "i32", index ? index->name : offset);
    return address ? g_strdup(address) : g_steal_pointer(&base);
}

/* Most inputs would make a shift or an index poison, and then nothing could be compared. */
static const char *keep_in_range(Builder *builder, const char *name, const Type *type, unsigned limit)
{
    g_autofree char *mask = constant_splat(type, (1 << (g_bit_storage(limit) - 1)) - 1);
    const char *masked = random_percent(builder->random, 70)
                             ? builder_emit(builder, type, "and %s %s, %s", type->text, name, mask)
                             : NULL;
    return masked ? masked : name;
}

/* One of the block's constant operands so far, of that type. NULL if it has none. */
static char *earlier_constant(const Builder *builder, const Type *type)
{
    const Instruction *holder = NULL;
    unsigned position = 0;
    for (guint i = builder->index - MIN(builder->index, ECHO_DISTANCE), seen = 0; i < builder->index; i++) {
        const Instruction *instruction = BLOCK_INSTRUCTION(builder->block, i);
        for (unsigned o = 0; o < instruction->operand_count && !instruction_is(instruction, "getelementptr");
             o++) {
            if (instruction->operands[o].type == type && !instruction->operands[o].is_fixed &&
                !instruction_operand_is_register(instruction, o) && !random_below(builder->random, ++seen)) {
                holder = instruction;
                position = o;
            }
        }
    }
    return holder ? instruction_operand(holder, position) : NULL;
}

static char *draw_constant(const Builder *builder, const Type *type, Role role, unsigned limit)
{
    GRand *random = builder->random;
    char *constant =
        role != ROLE_INDEX && role != ROLE_LOOSE && random_percent(random, builder->style.extreme_percent)
            ? constant_extreme(random, type, role)
            : NULL;
    g_autofree char *earlier =
        !constant && role != ROLE_INDEX && random_percent(random, builder->style.echo_percent)
            ? earlier_constant(builder, type)
            : NULL;
    constant = earlier ? constant_echo(random, type, role, earlier) : constant;
    return constant ? constant : constant_random(random, type, role, limit);
}

char *builder_obtain(Builder *builder, const Type *type, Role role, unsigned limit)
{
    static const unsigned extra_percent[] = {[ROLE_DIVISOR] = 45, [ROLE_SHIFT] = 40, [ROLE_INDEX] = 45};
    const Style *style = &builder->style;
    if (type->kind == TYPE_POINTER) {
        return obtain_address(builder, type);
    }
    bool is_loose = role == ROLE_VALUE && random_percent(builder->random, style->loose_percent);
    if (is_loose && random_percent(builder->random, 50)) {
        return random_item(builder->random, "undef poison", ' ');
    }
    char *constant = random_percent(builder->random, style->constant_percent + extra_percent[role])
                         ? draw_constant(builder, type, is_loose ? ROLE_LOOSE : role, limit)
                         : NULL;
    const char *name = constant ? NULL : builder_obtain_register(builder, type);
    if (name && builder->generator->runnable && (role == ROLE_SHIFT || role == ROLE_INDEX)) {
        name = keep_in_range(builder, name, type, role == ROLE_SHIFT ? type->scalar->bits : limit);
    }
    return name ? g_strdup(name) : constant ? constant : constant_random(builder->random, type, role, limit);
}

char *builder_any_value(Builder *builder, const Type *type)
{
    char *value = builder_obtain(builder, type, ROLE_VALUE, 0);
    return value ? value : g_strdup("zeroinitializer");
}

Role builder_role_of(const Instruction *instruction, unsigned index)
{
    const char *opcode = instruction->opcode;
    return index == 1 && text_has_word("udiv sdiv urem srem", opcode)                       ? ROLE_DIVISOR
           : index == 1 && text_has_word("shl lshr ashr", opcode)                           ? ROLE_SHIFT
           : index + 1 == instruction->operand_count && g_str_has_suffix(opcode, "element") ? ROLE_INDEX
                                                                                            : ROLE_VALUE;
}
