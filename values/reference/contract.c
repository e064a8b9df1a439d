#include "values/reference/contract.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/literal.h"

#include <stdlib.h>
#include <string.h>

static const char for_calls[] =
    "zeroext signext inreg byval(* sret(* fastcc coldcc tailcc swiftcc preserve_mostcc preserve_allcc "
    "aarch64_vector_pcs arm_aapcscc arm_aapcs_vfpcc x86_64_sysvcc win64cc x86_vectorcallcc x86_regcallcc "
    "x86_fastcallcc x86_stdcallcc spir_func ptx_device amdgpu_gfx *_kernel";

/* A pointer cannot escape from the reference's memory, and the flags are read with the instruction. */
static const char harmless[] =
    "private internal external linkonce linkonce_odr weak weak_odr dso_local dso_preemptable hidden "
    "protected "
    "default ccc noext nocapture captures(* nofree writable dead_on_unwind dead_on_return returned "
    "initializes(* immarg "
    "fast nnan ninf nsz arcp contract afn reassoc";

static const struct {
    const char *name;
    unsigned mask;
} classes[] = {
    {"snan", 0x1},   {"qnan", 0x2},   {"nan", 0x3},   {"ninf", 0x4},    {"nnorm", 0x8},  {"nsub", 0x10},
    {"nzero", 0x20}, {"pzero", 0x40}, {"psub", 0x80}, {"pnorm", 0x100}, {"pinf", 0x200}, {"inf", 0x204},
    {"norm", 0x108}, {"sub", 0x90},   {"zero", 0x60}, {"all", 0x3ff},
};

static bool read_classes(Contract *contract, const Type *type, const char *attribute)
{
    g_auto(GStrv) items = literal_items(attribute);
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        contract->excluded_classes |= text_has_word(items[0], classes[i].name) ? classes[i].mask : 0;
    }
    return contract->excluded_classes && type->scalar->kind == TYPE_FLOAT;
}

static bool read_ranges(Contract *contract, const Type *type, const char *text)
{
    g_auto(GStrv) items = literal_items(text);
    if (contract->ranges || type->scalar->kind != TYPE_INTEGER || !lane_format(type->scalar) ||
        g_strv_length(items) % 2) {
        return false;
    }
    contract->ranges = g_array_new(FALSE, FALSE, sizeof(Bits));
    for (char **item = items; *item; item++) {
        Lane limit = {0};
        if (!lanes_read_constant(type->scalar, *item, &limit)) {
            return false;
        }
        g_array_append_val(contract->ranges, limit.bits);
    }
    return true;
}

static bool read_pointee(Contract *contract, const Layout *layout, Scope *scope, const char *attribute)
{
    const Type *stated = literal_attribute_type(attribute);
    const Type *type = stated ? layout_spell_out(scope, stated) : NULL;
    if (type) {
        contract->is_copied = g_str_has_prefix(attribute, "byval");
        contract->size = layout_stride(layout, type);
        contract->alignment = contract->alignment ? contract->alignment : layout_alignment(layout, type);
    }
    return type != NULL;
}

static bool read_attribute(Contract *contract, const Layout *layout, Scope *scope, const Type *type,
                           const char *key)
{
    if (g_str_has_prefix(key, "range(")) {
        return read_ranges(contract, type, key);
    }
    if (g_str_has_prefix(key, "nofpclass(")) {
        return read_classes(contract, type, key);
    }
    if (g_str_has_prefix(key, "byval(") || g_str_has_prefix(key, "sret(")) {
        return read_pointee(contract, layout, scope, key);
    }
    if (g_str_has_prefix(key, "dereferenceable")) {
        g_auto(GStrv) items = literal_items(key);
        size_t size = items[0] ? strtoul(items[0], NULL, 10) : 0;
        contract->size = MAX(contract->size, size);
        return size > 0;
    }
    contract->is_defined |= g_str_equal(key, "noundef");
    contract->is_nonnull |= g_str_equal(key, "nonnull");
    contract->is_unaliased |= g_str_equal(key, "noalias");
    contract->denied |= rules_denied_by(key);
    return text_has_word("noundef nonnull noalias readnone readonly writeonly", key) ||
           text_has_glob(harmless, key) || contract_is_for_calls(key);
}

bool contract_is_for_calls(const char *word)
{
    return text_has_glob(for_calls, word);
}

const char *contract_read(Contract *contract, const Layout *layout, Scope *scope, const Type *type,
                          const char *list)
{
    for (Attribute attribute = {0}; attributes_next(list, &attribute);) {
        if (g_str_equal(attribute.key, "align") && attributes_next(list, &attribute)) {
            contract->alignment = strtoul(attribute.key, NULL, 10);
        } else if (!read_attribute(contract, layout, scope, type, attribute.key)) {
            return attribute.key;
        }
        contract->convention += contract_is_for_calls(attribute.key) ? g_str_hash(attribute.key) : 0;
    }
    contract->convention += contract->is_copied ? contract->alignment : 0;
    contract->is_nonnull |= contract->size > 0;
    contract->is_defined |= contract->is_nonnull || contract->ranges || contract->excluded_classes;
    return NULL;
}

bool contract_knows_metadata(const char *kind)
{
    return text_has_word("!range !noundef !nonnull !fpmath !prof !unpredictable !nontemporal", kind);
}

bool contract_read_metadata(Contract *contract, Scope *scope, const Instruction *instruction, unsigned *flags)
{
    g_auto(GStrv) pairs = literal_attachments(instruction);
    for (char **pair = pairs; *pair; pair += 2) {
        const Entity *node = scope_find(scope, pair[1]);
        if (!contract_knows_metadata(*pair) ||
            (g_str_equal(*pair, "!range") &&
             !read_ranges(contract, instruction->type, node ? node->text : pair[1]))) {
            return false;
        }
        contract->is_defined |= text_has_word("!range !noundef !nonnull", *pair);
        contract->is_nonnull |= g_str_equal(*pair, "!nonnull");
        *flags |= g_str_equal(*pair, "!fpmath") ? FLAG_AFN : 0;
    }
    return true;
}

void contract_clear(Contract *contract)
{
    g_clear_pointer(&contract->ranges, g_array_unref);
}

static bool is_in_ranges(const GArray *ranges, Bits bits)
{
    for (guint i = 0; i < ranges->len; i += 2) {
        const Bits *limits = &g_array_index(ranges, Bits, i);
        bool is_from = bits_compare(bits, limits[0]) >= 0;
        bool is_until = bits_compare(bits, limits[1]) < 0;
        if (bits_compare(limits[0], limits[1]) > 0 ? is_from || is_until : is_from && is_until) {
            return true;
        }
    }
    return false;
}

static unsigned class_mask(const Format *format, Bits bits)
{
    NumberClass class = number_class(format, bits);
    if (class == NUMBER_NAN) {
        return number_is_signalling(format, bits) ? 1 : 2;
    }
    return 1U << (number_is_negative(format, bits) ? 5 - class : 6 + class);
}

static bool holds_for(const Contract *contract, const Memory *memory, const Type *scalar, const Lane *lane)
{
    if (scalar->kind == TYPE_POINTER && lane->kind == LANE_EXACT) {
        bool is_null = !lane->object;
        return is_null || !(contract->is_nonnull || contract->alignment)
                   ? !contract->is_nonnull
                   : memory_find(memory, lane, contract->size, contract->alignment) != NULL;
    }
    if (lane->kind != LANE_EXACT) {
        return lane->kind == LANE_ANY ? !contract->is_defined
                                      : !contract->ranges && !contract->excluded_classes;
    }
    return (!contract->ranges || is_in_ranges(contract->ranges, lane->bits)) &&
           (!contract->excluded_classes ||
            !(contract->excluded_classes & class_mask(lane_format(scalar), lane->bits)));
}

bool contract_holds(const Contract *contract, const Memory *memory, const Type *type, const Lane *lanes)
{
    unsigned count = contract->is_defined || contract->alignment ? lanes_count(type) : 0;
    for (unsigned i = 0; i < count; i++) {
        if (!holds_for(contract, memory, lanes_type(type, i), &lanes[i])) {
            return false;
        }
    }
    return true;
}
