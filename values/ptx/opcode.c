#include "values/ptx/opcode.h"

#include "base/text.h"

#include <string.h>

static const PtxType types[] = {
    {"pred", PTX_BITS, 1, 1},
    {"b8", PTX_BITS, 8, 1},
    {"b16", PTX_BITS, 16, 1},
    {"b32", PTX_BITS, 32, 1},
    {"b64", PTX_BITS, 64, 1},
    {"b128", PTX_BITS, 128, 1},
    {"u8", PTX_UNSIGNED, 8, 1},
    {"u16", PTX_UNSIGNED, 16, 1},
    {"u32", PTX_UNSIGNED, 32, 1},
    {"u64", PTX_UNSIGNED, 64, 1},
    {"u16x2", PTX_UNSIGNED, 16, 2},
    {"s8", PTX_SIGNED, 8, 1},
    {"s16", PTX_SIGNED, 16, 1},
    {"s32", PTX_SIGNED, 32, 1},
    {"s64", PTX_SIGNED, 64, 1},
    {"s16x2", PTX_SIGNED, 16, 2},
    {"f16", PTX_FLOAT, 16, 1, {"half", 16, 11, 1}},
    {"f16x2", PTX_FLOAT, 16, 2, {"half", 16, 11, 1}},
    {"bf16", PTX_FLOAT, 16, 1, {"bfloat", 16, 8, 1}},
    {"bf16x2", PTX_FLOAT, 16, 2, {"bfloat", 16, 8, 1}},
    {"f32", PTX_FLOAT, 32, 1, {"float", 32, 24, 1}},
    {"f32x2", PTX_FLOAT, 32, 2, {"float", 32, 24, 1}},
    {"f64", PTX_FLOAT, 64, 1, {"double", 64, 53, 1}},
};

/* Any other modifier that a form admits makes no difference to one thread, or has chosen the form. */
static const struct {
    const char *names;
    unsigned flags;
    mpfr_rnd_t rounding;
    PtxSpace space;
    unsigned vector;
} modifiers[] = {
    {"ftz", PTX_FLUSH},
    {"sat", PTX_SATURATE},
    {"NaN", PTX_KEEP_NAN},
    {"relu", PTX_RECTIFY},
    {"cc", PTX_CARRY_OUT},
    {"hi", PTX_HIGH},
    {"wrap", PTX_WRAP},
    {"l", PTX_LEFT},
    {"and", PTX_AND},
    {"or", PTX_OR},
    {"xor", PTX_XOR},
    {"lt le ne lo ls ltu leu neu num", PTX_LESS},
    {"eq le ge ls hs equ leu geu num", PTX_EQUAL},
    {"gt ge ne hi hs gtu geu neu num", PTX_GREATER},
    {"equ neu ltu leu gtu geu nan notanumber", PTX_UNORDERED},
    {"normal finite number", PTX_NORMAL},
    {"subnormal finite number", PTX_SUBNORMAL},
    {"infinite number", PTX_INFINITE},
    {"rni rzi rmi rpi", PTX_INTEGRAL},
    {"rz rzi", .rounding = MPFR_RNDZ},
    {"rm rmi", .rounding = MPFR_RNDD},
    {"rp rpi", .rounding = MPFR_RNDU},
    {"global", .space = PTX_GLOBAL},
    {"const", .space = PTX_CONSTANT},
    {"shared shared::cta", .space = PTX_SHARED},
    {"local", .space = PTX_LOCAL},
    {"param param::func param::entry", .space = PTX_PARAMETER},
    {"v2", .vector = 2},
    {"v4", .vector = 4},
    {"v8", .vector = 8},
};

static const PtxForm *const tables[] = {
    ptx_integer_forms, ptx_bit_forms,    ptx_real_forms,    ptx_convert_forms,
    ptx_select_forms,  ptx_memory_forms, ptx_control_forms,
};

const PtxType *ptx_type_find(const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strncmp(types[i].name, name, length) == 0 && !types[i].name[length]) {
            return &types[i];
        }
    }
    return NULL;
}

static void apply_modifier(PtxOpcode *opcode, const char *name)
{
    const PtxType *type = ptx_type_find(name, strlen(name));
    if (type) {
        opcode->type = opcode->type ? opcode->type : type;
        opcode->source = type;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
        if (text_has_word(modifiers[i].names, name)) {
            opcode->flags |= modifiers[i].flags;
            opcode->rounding = modifiers[i].rounding ? modifiers[i].rounding : opcode->rounding;
            opcode->space = modifiers[i].space ? modifiers[i].space : opcode->space;
            opcode->vector = MAX(opcode->vector, modifiers[i].vector);
        }
    }
}

static bool form_matches(const PtxForm *form, const char *mnemonic)
{
    if (!g_str_has_prefix(mnemonic, form->name)) {
        return false;
    }
    g_autoptr(GString) pattern = g_string_new(NULL);
    g_string_printf(pattern, "^(%s)$", form->modifiers);
    g_string_replace(pattern, ".", "\\.", 0);
    return g_regex_match_simple(pattern->str, mnemonic + strlen(form->name), 0, 0);
}

static PtxOpcode *decode(const char *mnemonic)
{
    PtxOpcode *opcode = g_new(PtxOpcode, 1);
    *opcode = (PtxOpcode){text_intern(mnemonic), g_ptr_array_new(), .rounding = MPFR_RNDN, .vector = 1};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const PtxForm *form = tables[i]; form->name; form++) {
            if (form_matches(form, mnemonic)) {
                g_ptr_array_add(opcode->forms, (gpointer)form);
            }
        }
    }
    g_auto(GStrv) names = g_strsplit(strchrnul(mnemonic, '.'), ".", -1);
    for (char **name = names; *name; name++) {
        apply_modifier(opcode, *name);
    }
    return opcode;
}

const PtxOpcode *ptx_opcode_find(const char *mnemonic)
{
    static GHashTable *known;
    known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
    PtxOpcode *opcode = g_hash_table_lookup(known, mnemonic);
    if (!opcode) {
        opcode = decode(mnemonic);
        g_hash_table_insert(known, (gpointer)opcode->mnemonic, opcode);
    }
    return opcode;
}

guint64 ptx_compute(const PtxForm *form, const PtxOpcode *opcode, const guint64 inputs[PTX_MAX_INPUTS])
{
    if (opcode->source->lanes == 1) {
        return form->compute(opcode, inputs);
    }
    unsigned width = opcode->source->width;
    g_assert(opcode->source->lanes == 2 && width <= 32);
    guint64 low[PTX_MAX_INPUTS];
    guint64 high[PTX_MAX_INPUTS];
    for (size_t i = 0; i < PTX_MAX_INPUTS; i++) {
        low[i] = inputs[i] & ptx_mask(width);
        high[i] = inputs[i] >> width;
    }
    return form->compute(opcode, high) << width | (form->compute(opcode, low) & ptx_mask(width));
}
