#include "generator/catalogue/opcodes.h"

#define WRAP "$(|||nuw |nsw |nuw nsw )"
#define EXACT "$(|||exact )"
#define FAST "$(||||fast |nnan |nsz |contract |arcp afn |reassoc nsz |nnan ninf nsz )"

typedef struct {
    const Dialect *dialect;
    const Type *type;
    GPtrArray *forms;
} Listing;

static const struct {
    const char *opcode;
    TypeKind kind;
    unsigned weight;
    const char *flags;
    Role second;
} binary[] = {
    {"add", TYPE_INTEGER, 50, WRAP},
    {"sub", TYPE_INTEGER, 30, WRAP},
    {"mul", TYPE_INTEGER, 25, WRAP},
    {"udiv", TYPE_INTEGER, 14, EXACT, ROLE_DIVISOR},
    {"sdiv", TYPE_INTEGER, 14, EXACT, ROLE_DIVISOR},
    {"urem", TYPE_INTEGER, 8, "", ROLE_DIVISOR},
    {"srem", TYPE_INTEGER, 8, "", ROLE_DIVISOR},
    {"shl", TYPE_INTEGER, 30, WRAP, ROLE_SHIFT},
    {"lshr", TYPE_INTEGER, 30, EXACT, ROLE_SHIFT},
    {"ashr", TYPE_INTEGER, 20, EXACT, ROLE_SHIFT},
    {"and", TYPE_INTEGER, 45, ""},
    {"or", TYPE_INTEGER, 35, ""},
    {"xor", TYPE_INTEGER, 35, ""},
    {"fadd", TYPE_FLOAT, 60, FAST},
    {"fsub", TYPE_FLOAT, 40, FAST},
    {"fmul", TYPE_FLOAT, 60, FAST},
    {"fdiv", TYPE_FLOAT, 12, FAST},
    {"frem", TYPE_FLOAT, 2, FAST},
};

static const struct {
    const char *name;
    TypeKind kind;
    int since; /* LLVM version */
} updates[] = {
    {"xchg", TYPE_INTEGER},
    {"add", TYPE_INTEGER},
    {"sub", TYPE_INTEGER},
    {"and", TYPE_INTEGER},
    {"nand", TYPE_INTEGER},
    {"or", TYPE_INTEGER},
    {"xor", TYPE_INTEGER},
    {"max", TYPE_INTEGER},
    {"min", TYPE_INTEGER},
    {"umax", TYPE_INTEGER},
    {"umin", TYPE_INTEGER},
    {"uinc_wrap", TYPE_INTEGER, 16},
    {"udec_wrap", TYPE_INTEGER, 16},
    {"usub_cond", TYPE_INTEGER, 20},
    {"usub_sat", TYPE_INTEGER, 20},
    {"xchg", TYPE_FLOAT},
    {"fadd", TYPE_FLOAT},
    {"fsub", TYPE_FLOAT},
    {"fmax", TYPE_FLOAT},
    {"fmin", TYPE_FLOAT},
    {"fmaximum", TYPE_FLOAT, 21},
    {"fminimum", TYPE_FLOAT, 21},
    {"xchg", TYPE_POINTER},
};

static const char *const cast_scalars[] = {"i1",   "i8",   "i16",    "i32",   "i64",    "i128",
                                           "i256", "half", "bfloat", "float", "double", "fp128"};

static Form *add(Listing *listing, unsigned weight, Form *form)
{
    form->weight = weight;
    g_ptr_array_add(listing->forms, form);
    return form;
}

/* Marks the forms from that position on, and makes them rarer. */
static void mark_odd(Listing *listing, guint first)
{
    for (guint i = first; i < listing->forms->len; i++) {
        Form *form = listing->forms->pdata[i];
        form->is_odd = true;
        form->weight = (form->weight + 3) / 4;
    }
}

static void list_arithmetic(Listing *listing)
{
    const Type *type = listing->type;
    const char *t = type->text;
    TypeKind kind = type->scalar->kind;
    for (size_t i = 0; i < G_N_ELEMENTS(binary); i++) {
        if (binary[i].kind == kind) {
            bool is_disjoint = g_str_equal(binary[i].opcode, "or") && listing->dialect->major >= 18;
            char *pattern = g_strdup_printf("%s %s%s $0, $1", binary[i].opcode,
                                            is_disjoint ? "$(|||disjoint )" : binary[i].flags, t);
            Form *form =
                add(listing, binary[i].weight, form_new(binary[i].opcode, type, pattern, type, type, NULL));
            FORM_OPERAND(form, 1)->role = binary[i].second;
        }
    }
    const Type *mask = type_like(type, type_of("i1"));
    if (kind == TYPE_FLOAT) {
        add(listing, 35, form_new("fneg", type, g_strdup_printf("fneg " FAST "%s $0", t), type, NULL));
        char *pattern = g_strdup_printf(
            "fcmp " FAST "$(olt|oeq|ogt|oge|ole|one|ord|ueq|ugt|uge|ult|ule|une|uno|true|false) %s $0, $1",
            t);
        add(listing, 70, form_new("fcmp", mask, pattern, type, type, NULL));
    } else if (!type_is_aggregate(type)) {
        char *pattern = g_strdup_printf("icmp $(ult|eq|ne|ugt|uge|ule|sgt|sge|slt|sle) %s $0, $1", t);
        add(listing, kind == TYPE_POINTER ? 10 : 60, form_new("icmp", mask, pattern, type, type, NULL));
    }
    const char *flags = kind == TYPE_FLOAT ? FAST : "";
    add(listing, type->kind == TYPE_VECTOR ? 10 : 45,
        form_new("select", type, g_strdup_printf("select %si1 $0, %s $1, %s $2", flags, t, t), type_of("i1"),
                 type, type, NULL));
    if (type->kind == TYPE_VECTOR) {
        char *pattern = g_strdup_printf("select %s%s $0, %s $1, %s $2", flags, mask->text, t, t);
        add(listing, 35, form_new("select", type, pattern, mask, type, type, NULL));
    }
    add(listing, 4, form_new("freeze", type, g_strdup_printf("freeze %s $0", t), type, NULL));
}

static void add_cast(Listing *listing, unsigned weight, const char *opcode, const char *flags, const Type *to)
{
    char *pattern = g_strdup_printf("%s %s%s $0 to %s", opcode, flags, listing->type->text, to->text);
    add(listing, weight, form_new(opcode, to, pattern, listing->type, NULL));
}

static void list_conversions(Listing *listing, const Type *scalar)
{
    const Type *from = listing->type->scalar;
    const Type *to = type_like(listing->type, scalar);
    int major = listing->dialect->major;
    unsigned weight = scalar->bits > 64 ? 1 : 6;
    if (from->kind == TYPE_INTEGER && scalar->kind == TYPE_INTEGER && from->bits > scalar->bits) {
        add_cast(listing, 2 * weight, "trunc", major >= 19 ? WRAP : "", to);
    } else if (from->kind == TYPE_INTEGER && scalar->kind == TYPE_INTEGER && from->bits < scalar->bits) {
        add_cast(listing, 2 * weight, "zext", major >= 18 ? "$(|||nneg )" : "", to);
        add_cast(listing, 2 * weight, "sext", "", to);
    } else if (from->kind == TYPE_FLOAT && scalar->kind == TYPE_FLOAT && from->bits != scalar->bits) {
        add_cast(listing, 3 * weight, from->bits > scalar->bits ? "fptrunc" : "fpext",
                 major >= 20 ? FAST : "", to);
    } else if (from->kind == TYPE_INTEGER && scalar->kind == TYPE_FLOAT) {
        add_cast(listing, (weight + 1) / 2, "sitofp", "", to);
        add_cast(listing, (weight + 1) / 2, "uitofp", "", to);
    } else if (from->kind == TYPE_FLOAT && scalar->kind == TYPE_INTEGER) {
        add_cast(listing, (weight + 1) / 2, "fptosi", "", to);
        add_cast(listing, (weight + 1) / 2, "fptoui", "", to);
    }
}

static bool can_cast(const Dialect *dialect, unsigned from, unsigned to)
{
    const RareSpace *rare_from = dialect_rare_space(dialect, from);
    const RareSpace *rare_to = dialect_rare_space(dialect, to);
    return from != to && (!rare_from || rare_from->relative == to) && (!rare_to || rare_to->relative == from);
}

static void list_pointer_casts(Listing *listing)
{
    const Dialect *dialect = listing->dialect;
    const Type *type = listing->type;
    bool is_pointer = type->scalar->kind == TYPE_POINTER;
    unsigned own_bits = dialect_pointer_bits(dialect, type->scalar->address_space);
    unsigned widths[] = {32, 64, own_bits == 32 || own_bits == 64 ? 0 : own_bits};
    for (size_t i = 0; is_pointer && i < G_N_ELEMENTS(widths) && widths[i]; i++) {
        add_cast(listing, 6, "ptrtoint", "", type_like(type, type_integer(widths[i])));
    }
    for (unsigned i = 0; i < dialect->space_count; i++) {
        const Type *pointer = type_like(type, type_pointer(dialect->spaces[i]));
        if (is_pointer && can_cast(dialect, type->scalar->address_space, dialect->spaces[i])) {
            add_cast(listing, 4, "addrspacecast", "", pointer);
        } else if (type->scalar->kind == TYPE_INTEGER && type->count <= 2 &&
                   type->scalar->bits == dialect_pointer_bits(dialect, dialect->spaces[i])) {
            add_cast(listing, 1, "inttoptr", "", pointer);
        }
    }
}

static void list_odd_casts(Listing *listing)
{
    const Type *type = listing->type;
    guint first = listing->forms->len;
    g_autoptr(GPtrArray) widths = type_list("i4,i12,i24,i33,i48,i65");
    for (guint i = 0; i < widths->len; i++) {
        list_conversions(listing, widths->pdata[i]);
    }
    unsigned bits = type_bits(type);
    if (bits > 16 && bits <= 64 && type->scalar->bits != 1) {
        add_cast(listing, 8, "bitcast", "", type_format("<%u x i1>", bits));
    }
    /* The regular ones are listed already. */
    if (type_is_vector(type) && bits && (bits & (bits - 1) || bits == 2 || bits == 4)) {
        add_cast(listing, 16, "bitcast", "", type_integer(bits));
    }
    if (!type_is_vector(type) && bits) {
        add_cast(listing, 8, "bitcast", "", type_format("<1 x %s>", type->text));
    }
    mark_odd(listing, first);
}

static void list_casts(Listing *listing)
{
    const Dialect *dialect = listing->dialect;
    const Type *type = listing->type;
    unsigned bits = type_bits(type);
    for (size_t i = 0; i < G_N_ELEMENTS(cast_scalars); i++) {
        const Type *scalar = type_of(cast_scalars[i]);
        if (type->kind != TYPE_VECTOR || scalar->bits <= 64 || (type->count == 2 && scalar->bits == 128)) {
            list_conversions(listing, scalar);
        }
        unsigned lanes = bits % scalar->bits ? 0 : bits / scalar->bits;
        const Type *same_size = lanes > 1 ? type_format("<%u x %s>", lanes, scalar->text) : scalar;
        if (lanes && lanes <= 16 && same_size != type) {
            add_cast(listing, 4, "bitcast", "", same_size);
        }
    }
    g_autoptr(GPtrArray) own = type_list(dialect->backend->own_types ? dialect->backend->own_types : "");
    for (guint i = 0; !type_is_vector(type) && i < own->len; i++) {
        if (((Type *)own->pdata[i])->kind == TYPE_FLOAT) {
            list_conversions(listing, own->pdata[i]);
        }
    }
    list_pointer_casts(listing);
    list_odd_casts(listing);
}

static void list_lane_accesses(Listing *listing, const Type *index)
{
    const Type *type = listing->type;
    char *pattern = g_strdup_printf("extractelement %s $0, %s $1", type->text, index->text);
    Form *form = add(listing, 35, form_new("extractelement", type->element, pattern, type, index, NULL));
    *FORM_OPERAND(form, 1) = (FormOperand){index, ROLE_INDEX, type->count};
    pattern =
        g_strdup_printf("insertelement %s $0, %s $1, %s $2", type->text, type->element->text, index->text);
    form = add(listing, 35, form_new("insertelement", type, pattern, type, type->element, index, NULL));
    *FORM_OPERAND(form, 2) = (FormOperand){index, ROLE_INDEX, type->count};
}

static void add_shuffle(Listing *listing, unsigned lanes)
{
    const Type *type = listing->type;
    if (lanes && lanes <= MAX(32, type->count) && !type->is_scalable) {
        char *pattern = g_strdup_printf("shufflevector %s $0, %s $1, <%u x i32> $m%u,%u", type->text,
                                        type->text, lanes, lanes, 2 * type->count);
        const Type *result = type_format("<%u x %s>", lanes, type->element->text);
        add(listing, lanes == type->count ? 35 : 14,
            form_new("shufflevector", result, pattern, type, type, NULL));
    }
}

static void list_vectors(Listing *listing)
{
    unsigned lanes = listing->type->count;
    list_lane_accesses(listing, type_of("i32"));
    add_shuffle(listing, lanes);
    add_shuffle(listing, lanes / 2);
    add_shuffle(listing, lanes * 2);

    guint first = listing->forms->len;
    g_autoptr(GPtrArray) indices = type_list("i1,i8,i16,i64");
    for (guint i = 0; i < indices->len; i++) {
        list_lane_accesses(listing, indices->pdata[i]);
    }
    unsigned widths[] = {lanes / 3, lanes / 4, lanes - 1, lanes + 1, lanes * 3, lanes * 4};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        add_shuffle(listing, widths[i]);
    }
    mark_odd(listing, first);
}

static void list_aggregates(Listing *listing)
{
    const Type *type = listing->type;
    for (unsigned i = 0; i < MIN(type->count, 8); i++) {
        const Type *member = type_member(type, i);
        add(listing, 60,
            form_new("extractvalue", member, g_strdup_printf("extractvalue %s $0, %u", type->text, i), type,
                     NULL));
        char *pattern = g_strdup_printf("insertvalue %s $0, %s $1, %u", type->text, member->text, i);
        add(listing, 20, form_new("insertvalue", type, pattern, type, member, NULL));
    }
}

/* A choice among the target's scopes, the system's being the first and the likeliest. */
static char *scope_choice(const Backend *backend)
{
    GString *choice = g_string_new("$(|||syncscope(\"singlethread\") ");
    g_auto(GStrv) scopes = g_strsplit(backend->scopes ? backend->scopes : "", " ", -1);
    for (char **scope = scopes; *scope; scope++) {
        g_string_append_printf(choice, "|syncscope(\"%s\") ", *scope);
    }
    return g_string_free(g_string_append_c(choice, ')'), FALSE);
}

static void list_atomics(Listing *listing, const Type *pointer)
{
    const Type *type = listing->type;
    unsigned bits = type->kind == TYPE_POINTER ? dialect_pointer_bits(listing->dialect, type->address_space)
                                               : type_bits(type);
    bool is_float_vector = type->kind == TYPE_VECTOR && type->scalar->kind == TYPE_FLOAT;
    if (bits < 8 || bits > 128 || (bits & (bits - 1)) ||
        (type->kind == TYPE_VECTOR && !(is_float_vector && listing->dialect->major >= 19))) {
        return;
    }
    const char *t = type->text;
    const char *p = pointer->text;
    g_autofree char *scope = scope_choice(listing->dialect->backend);
    for (size_t i = 0; i < G_N_ELEMENTS(updates); i++) {
        if (updates[i].kind == type->scalar->kind && updates[i].since <= listing->dialect->major &&
            (!is_float_vector || updates[i].name[0] == 'f')) {
            g_autofree char *operation = g_strconcat("atomicrmw ", updates[i].name, NULL);
            char *pattern =
                g_strdup_printf("%s %s $0, %s $1 %s$(monotonic|monotonic|acquire|release|acq_rel|seq_cst)",
                                operation, p, t, scope);
            add(listing, 1, form_new(operation, type, pattern, pointer, type, NULL));
        }
    }
    if (type->kind == TYPE_VECTOR) {
        return;
    }
    char *pattern = g_strdup_printf(
        "load atomic %s, %s $0 %s$(monotonic|unordered|acquire|seq_cst), align %u", t, p, scope, bits / 8);
    add(listing, 2, form_new("load atomic", type, pattern, pointer, NULL));
    pattern = g_strdup_printf("store atomic %s $0, %s $1 %s$(monotonic|unordered|release|seq_cst), align %u",
                              t, p, scope, bits / 8);
    add(listing, 2, form_new("store atomic", type_of("void"), pattern, type, pointer, NULL));
    if (type->kind != TYPE_FLOAT) {
        pattern = g_strdup_printf(
            "cmpxchg $(||weak )%s $0, %s $1, %s $2 %s$(monotonic|acquire|release|acq_rel|seq_cst) "
            "$(monotonic|acquire|seq_cst)",
            p, t, t, scope);
        add(listing, 2,
            form_new("cmpxchg", type_format("{ %s, i1 }", t), pattern, pointer, type, type, NULL));
    }
}

static void list_memory(Listing *listing)
{
    static const char access[] = "$(|||||volatile )";
    static const char alignment[] = "$(||||||, align 1|, align 2|, align 4|, align 16)";
    const Dialect *dialect = listing->dialect;
    const Type *type = listing->type;
    for (unsigned i = 0; i < dialect->space_count; i++) {
        unsigned weight = i < dialect->common_space_count ? 45 / dialect->common_space_count : 1;
        const Type *pointer = type_pointer(dialect->spaces[i]);
        char *pattern = g_strdup_printf("load %s%s, %s $0%s", access, type->text, pointer->text, alignment);
        add(listing, weight, form_new("load", type, pattern, pointer, NULL));
        if (!dialect_is_writable(dialect, dialect->spaces[i])) {
            continue;
        }
        pattern = g_strdup_printf("store %s%s $0, %s $1%s", access, type->text, pointer->text, alignment);
        add(listing, weight, form_new("store", type_of("void"), pattern, type, pointer, NULL));
        /* Global, shared and generic memory: no other is seen by two threads. */
        if ((dialect->backend->is_gpu && (i < 2 || i >= dialect->common_space_count)) ||
            !dialect->spaces[i]) {
            list_atomics(listing, pointer);
        }
    }
}

static void list_addresses(Listing *listing)
{
    const Type *type = listing->type;
    g_autoptr(GPtrArray) indices = type_list("i32,i64,i8,i16,i1,i128");
    g_ptr_array_add(indices, (gpointer)type_format("<%u x i32>", MAX(type->count, 2 * !type->count)));
    guint first = listing->forms->len;
    for (guint i = 0; i < indices->len - type->is_scalable; i++) {
        const Type *index = indices->pdata[i];
        char *pattern =
            g_strdup_printf("getelementptr $(|inbounds )$(i32|i8|i16|double|[3 x i32]), %s $0, %s $1",
                            type->text, index->text);
        add(listing, 60,
            form_new("getelementptr", type_is_vector(type) ? type : type_like(index, type), pattern, type,
                     index, NULL));
    }
    mark_odd(listing, first + 2);
}

static void list_typeless(Listing *listing)
{
    const Dialect *dialect = listing->dialect;
    g_autofree char *names = g_strconcat(" singlethread ", dialect->backend->scopes, NULL);
    g_auto(GStrv) scopes = g_strsplit(g_strchomp(names), " ", -1);
    for (char **scope = scopes; *scope; scope++) {
        char *pattern = g_strdup_printf("fence %s%s%s$(seq_cst|acquire|release|acq_rel)",
                                        **scope ? "syncscope(\"" : "", *scope, **scope ? "\") " : "");
        add(listing, 4, form_new("fence", listing->type, pattern, NULL));
    }
    const Type *stack = type_pointer(dialect->alloca_space);
    g_autofree char *space =
        dialect->alloca_space ? g_strdup_printf(", addrspace(%u)", dialect->alloca_space) : g_strdup("");
    char *pattern =
        g_strdup_printf("alloca $([64 x i32]|[256 x i8]|[32 x double]), align $(16|4|64)%s", space);
    add(listing, 30, form_new("alloca", stack, pattern, NULL));
    add(listing, 3,
        form_new("alloca", stack, g_strdup_printf("alloca i32, i32 $0%s", space), type_of("i32"), NULL));
}

/* Values of a target's opaque type can only be moved. */
static void list_moves(Listing *listing)
{
    const Type *type = listing->type;
    const Type *stack = type_pointer(listing->dialect->alloca_space);
    const char *t = type->text;
    add(listing, 1,
        form_new("select", type, g_strdup_printf("select i1 $0, %s $1, %s $2", t, t), type_of("i1"), type,
                 type, NULL));
    add(listing, 1, form_new("load", type, g_strdup_printf("load %s, %s $0", t, stack->text), stack, NULL));
    add(listing, 1,
        form_new("store", type_of("void"), g_strdup_printf("store %s $0, %s $1", t, stack->text), type, stack,
                 NULL));
}

GPtrArray *opcodes_forms(const Dialect *dialect, const Type *type)
{
    Listing listing = {dialect, type, g_ptr_array_new_with_free_func((GDestroyNotify)form_free)};
    if (type->kind == TYPE_VOID) {
        list_typeless(&listing);
    } else if (type->kind == TYPE_OTHER && dialect->backend->own_types &&
               strstr(dialect->backend->own_types, type->text)) {
        list_moves(&listing);
    }
    if (!type_is_plain(type) ||
        (type->scalar->kind == TYPE_POINTER && !dialect_has_space(dialect, type->scalar->address_space))) {
        return listing.forms;
    }
    list_arithmetic(&listing);
    list_memory(&listing);
    if (type_is_aggregate(type)) {
        list_aggregates(&listing);
    } else {
        list_casts(&listing);
    }
    if (type->kind == TYPE_VECTOR) {
        list_vectors(&listing);
    }
    if (type->scalar->kind == TYPE_POINTER) {
        list_addresses(&listing);
    }
    return listing.forms;
}
