/* Writes accesses that belong together: those of a stack slot, and those of neighbouring places. */
#include "generator/build/builder.h"

#include "generator/random.h"

static unsigned store_size(const Type *type)
{
    return type_bits(type) % 8 || type->scalar->bits % 8 ? 0 : type_bits(type) / 8;
}

static const char *address_at(Builder *builder, const Type *pointer, const char *base, unsigned offset)
{
    if (builder->generator->runnable) {
        return builder_scratch_address(builder, offset);
    }
    return offset ? builder_emit(builder, pointer, "getelementptr i8, %s %s, i32 %u", pointer->text, base,
                                 offset)
                  : base;
}

/* The pieces of one value, as when it is serialized. */
static char *piece_of(Builder *builder, const char *whole, const Type *from, const Type *type, unsigned index)
{
    const char *shifted =
        index ? builder_emit(builder, from, "lshr %s %s, %u", from->text, whole, index * type->bits) : whole;
    const char *piece =
        shifted ? builder_emit(builder, type, "trunc %s %s to %s", from->text, shifted, type->text) : NULL;
    return piece ? g_strdup(piece) : builder_any_value(builder, type);
}

/* Back ends merge, split and narrow these. */
static void write_neighbours(Builder *builder)
{
    GRand *random = builder->random;
    const Type *from = builder_current_type(builder);
    bool is_serialized =
        from->kind == TYPE_INTEGER && from->bits > 8 && from->bits <= 64 && random_percent(random, 50);
    const Type *type =
        is_serialized ? type_integer(from->bits > 32 ? 8U << random_below(random, 3) : 8) : from;
    unsigned size = store_size(type);
    const Runnable *runnable = builder->generator->runnable;
    const Type *pointer = type_pointer(runnable ? runnable->address_space : builder->dialect->spaces[0]);
    const char *base = size ? runnable ? "" : builder_obtain_register(builder, pointer) : NULL;
    const char *whole = base && is_serialized ? builder_obtain_register(builder, from) : NULL;
    unsigned count = whole ? (from->bits + type->bits - 1) / type->bits : 2 + random_below(random, 4);
    unsigned start = random_percent(random, 50) ? 0 : random_below(random, 16);
    unsigned alignment = start || size & (size - 1) || random_percent(random, 40) ? 1 : size;
    bool is_reversed = random_percent(random, 25);
    unsigned load_percent = whole ? 0 : 50 * random_below(random, 3);
    for (unsigned i = 0; base && i < count && start + count * size <= BUILDER_SCRATCH_BYTES; i++) {
        bool is_load = random_percent(random, load_percent);
        g_autofree char *value = is_load ? NULL
                                 : whole ? piece_of(builder, whole, from, type, i)
                                         : builder_any_value(builder, type);
        const char *address =
            address_at(builder, pointer, base, start + (is_reversed ? count - 1 - i : i) * size);
        if (address && is_load) {
            builder_emit(builder, type, "load %s, %s %s, align %u", type->text, pointer->text, address,
                         alignment);
        } else if (address) {
            builder_emit(builder, type_of("void"), "store %s %s, %s %s, align %u", type->text, value,
                         pointer->text, address, alignment);
        }
    }
}

/* Calls llvm.stacksave or llvm.stackrestore, which are overloaded from LLVM 18 on. */
static const char *call_stack_intrinsic(Builder *builder, const Type *pointer, const char *saved)
{
    bool is_overloaded = builder->dialect->major >= 18;
    g_autofree char *callee = g_strdup_printf(
        "%s @llvm.stack%s%s%s(%s", saved ? "void" : pointer->text, saved ? "restore" : "save",
        is_overloaded ? "." : "", is_overloaded ? type_mangled(pointer) : "", saved ? pointer->text : "");
    g_autofree char *declaration = g_strdup_printf("declare %s)", callee);
    program_add_line(builder->program, declaration);
    const char *name = builder_emit(builder, saved ? type_of("void") : pointer, "call %s%s%s)", callee,
                                    saved ? " " : "", saved ? saved : "");
    /* It is no address to use. */
    g_array_set_size(builder->values, builder->values->len - (name && !saved));
    return name;
}

/* A value goes through a slot, which may have a size of its own, and may come back as another type. */
static void write_slot(Builder *builder)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    const Type *pointer = type_pointer(dialect->alloca_space);
    const Type *type = builder_current_type(builder);
    bool is_dynamic = !builder->generator->runnable && random_percent(random, 50);
    bool is_scoped = is_dynamic && !builder->is_strict && (dialect->major >= 18 || !dialect->alloca_space) &&
                     random_percent(random, 30);
    const char *saved = is_scoped ? call_stack_intrinsic(builder, pointer, NULL) : NULL;
    const Type *count_type = type_integer(8U << random_below(random, 4));
    const char *count = is_dynamic ? builder_obtain_register(builder, count_type) : NULL;
    const char *slot = builder_emit(builder, pointer, "alloca %s, %s %s, align %u, addrspace(%u)", type->text,
                                    count_type->text, count ? count : "1", 16U << random_below(random, 4),
                                    dialect->alloca_space);
    if (!slot) {
        return;
    }
    guint position = builder->values->len - 1;
    g_autofree char *value = builder_any_value(builder, type);
    builder_emit(builder, type_of("void"), "store %s %s, %s %s, align 16", type->text, value, pointer->text,
                 slot);
    builder_write_operation(builder);
    const Type *other = builder_current_type(builder);
    bool is_punned = store_size(other) && store_size(other) <= store_size(type) && random_percent(random, 50);
    builder_emit(builder, is_punned ? other : type, "load %s%s, %s %s, align 16",
                 random_percent(random, 40) ? "volatile " : "", is_punned ? other->text : type->text,
                 pointer->text, slot);
    if (saved || builder->generator->runnable) {
        g_array_remove_index(builder->values, position);
    }
    if (saved) {
        call_stack_intrinsic(builder, pointer, saved);
    }
}

void builder_write_memory(Builder *builder)
{
    (random_percent(builder->random, 50) ? write_neighbours : write_slot)(builder);
}
