/* The tables of operations give the one result that IEEE 754 or our expansions would; this file loosens it.
 */
#include "values/reference/calculation.h"

#include "base/text.h"
#include "ir/instruction.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    MAY_TRAP = 1 << 0,          /* what its reference will not run is undefined, not just poison */
    MAY_OVERFLOW = 1 << 1,      /* and that can be so for any second operand */
    ROUNDS_EITHER_WAY = 1 << 2, /* fixed point */
    KEEPS_BITS = 1 << 3,        /* it touches only the sign */
    READS_NAN = 1 << 4,         /* the bits of a NaN in its last operand matter */
    CONTRACTS = 1 << 5,
    READS_ZERO_SIGN = 1 << 6,  /* the sign of a zero decides more than the sign of a zero */
    IS_NUMBER_CHOICE = 1 << 7, /* versions of LLVM disagree on zeros and on signalling NaNs */
    IS_DIVISION = 1 << 8,
    HAS_NO_ACCURACY = 1 << 9,
    IS_COMPARISON = 1 << 10,
    IS_ELEMENTARY = 1 << 11,
} Trait;

static const struct {
    const char *names;
    Trait trait;
} traits[] = {
    {"?div ?rem llvm.?div.fix* llvm.?mul.fix", MAY_TRAP},
    {"llvm.*.fix", MAY_OVERFLOW},
    {"llvm.*.fix*", ROUNDS_EITHER_WAY},
    {"fneg llvm.fabs llvm.copysign", KEEPS_BITS},
    {"llvm.copysign llvm.is.fpclass", READS_NAN},
    {"fadd fsub fmul fdiv fpext fptrunc llvm.fma llvm.sqrt", CONTRACTS},
    {"fdiv llvm.copysign llvm.pow llvm.powi llvm.atan2 llvm.is.fpclass", READS_ZERO_SIGN},
    {"llvm.minnum llvm.maxnum", IS_NUMBER_CHOICE},
    {"fdiv llvm.sqrt", IS_DIVISION},
    {"llvm.powi", HAS_NO_ACCURACY},
    {"?cmp", IS_COMPARISON},
};

enum {
    LOOSE_DIVISION_ULPS = 4,
};

typedef struct {
    const Operation *operation;
    unsigned traits;
    GStrv words; /* of its signature */
    unsigned result_count, operand_count;
} Known;

struct Calculation {
    const Known *known;
    Check check;
    Sample sample;
    Rules rules;
    unsigned flags;
    bool has_floats;
    Calculation *product, *sum; /* if it is llvm.fmuladd, which need not be fused */
};

static bool is_float_list(const char *types)
{
    return *types != 'i';
}

static Known *describe(const Operation *operation, bool is_elementary)
{
    Known *known = g_new0(Known, 1);
    *known = (Known){operation, is_elementary ? IS_ELEMENTARY : 0, g_strsplit(operation->signature, " ", -1)};
    while (*known->words[known->result_count] != ':') {
        known->result_count++;
    }
    known->operand_count = g_strv_length(known->words) - known->result_count - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++) {
        known->traits |= text_has_glob(traits[i].names, operation->name) ? traits[i].trait : 0;
    }
    known->traits &= is_float_list(operation->types) ? ~(unsigned)MAY_TRAP : ~0U;
    return known;
}

static const Known *find(const char *name)
{
    static const Operation *const tables[] = {plain_operations, integer_operations, float_operations,
                                              maths_operations};
    static GHashTable *index;
    if (!index) {
        index = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
            for (const Operation *operation = tables[i]; operation->name; operation++) {
                g_hash_table_insert(index, (gpointer)operation->name,
                                    describe(operation, tables[i] == maths_operations));
            }
        }
    }
    return g_hash_table_lookup(index, g_str_equal(name, "llvm.fmuladd") ? "llvm.fma" : name);
}

unsigned calculation_arity(const char *name)
{
    const Known *known = find(name);
    return known ? known->operand_count : 0;
}

static bool fits_word(const Operation *operation, const char *word, const Type *type, const Type *first)
{
    if (!type || (*word == 'T' && type != first)) {
        return false;
    }
    const char *list = *word == 'T' ? operation->types : *word == 'U' ? operation->others : word;
    return type->kind == (is_float_list(list) ? TYPE_FLOAT : TYPE_INTEGER);
}

/* A reducer's proposals come here before LLVM's verifier has seen them. */
static bool fits(const Known *known, const Signature *signature, const char *variant)
{
    const Operation *operation = known->operation;
    const Type *first = signature->operands[0];
    bool is_fit = !operation->variants == !*variant && (known->result_count > 1 || !signature->results[1]);
    for (unsigned i = 0; is_fit && i < known->result_count; i++) {
        is_fit = fits_word(operation, known->words[i], signature->results[i], first);
    }
    for (unsigned i = 0; is_fit && i < known->operand_count; i++) {
        is_fit =
            fits_word(operation, known->words[known->result_count + 1 + i], signature->operands[i], first);
    }
    if (is_fit && operation->variants && g_str_has_prefix(operation->variants, "i32 ")) {
        return g_str_has_prefix(variant, "i32 ") &&
               (!(known->traits & ROUNDS_EITHER_WAY) ||
                strtoul(variant + strlen("i32 "), NULL, 10) <= first->bits);
    }
    if (is_fit && g_str_equal(operation->name, "llvm.frexp")) {
        return signature->results[1] && signature->results[1]->bits >= 16;
    }
    return is_fit && (!g_str_equal(operation->name, "llvm.bswap") || first->bits % 16 == 0);
}

Calculation *calculation_new(const char *name, const Signature *signature, const char *variant,
                             unsigned flags, const Rules *rules)
{
    const Known *known = find(name);
    if (!known || !fits(known, signature, variant)) {
        return NULL;
    }
    Calculation *calculation = g_new0(Calculation, 1);
    Check *check = &calculation->check;
    check->operation = known->operation;
    for (; check->operand_count < (int)known->operand_count; check->operand_count++) {
        check->operands[check->operand_count] = *lane_format(signature->operands[check->operand_count]);
    }
    for (; check->result_count < (int)known->result_count; check->result_count++) {
        check->results[check->result_count] = *lane_format(signature->results[check->result_count]);
    }
    check->type = check->operands[0];
    sample_init(&calculation->sample, check, text_intern(variant));
    calculation->sample.flags = flags;
    calculation->known = known;
    calculation->rules = *rules;
    calculation->flags = flags | rules->flags;
    calculation->has_floats = check->type.precision || check->results[0].precision;
    if (g_str_equal(name, "llvm.fmuladd")) {
        Rules apart = *rules;
        apart.flags = calculation->flags & ~FLAG_CONTRACT;
        calculation->product = calculation_new("fmul", signature, "", 0, &apart);
        calculation->sum = calculation_new("fadd", signature, "", 0, &apart);
    }
    return calculation;
}

void calculation_free(Calculation *calculation)
{
    if (calculation) {
        sample_clear(&calculation->sample);
        calculation_free(calculation->product);
        calculation_free(calculation->sum);
        g_free(calculation);
    }
}

static bool is_excluded(NumberClass class, unsigned flags)
{
    return (class == NUMBER_NAN && flags & FLAG_NNAN) || (class == NUMBER_INFINITE && flags & FLAG_NINF);
}

static void free_zero_sign(Lane *lane, const Format *format)
{
    if (lane->kind == LANE_EXACT && number_class(format, lane->bits) == NUMBER_ZERO) {
        *lane = (Lane){{{0}}, number_negate(format, (Bits){{0}}), LANE_EITHER, lane->marks};
    }
}

static Lane pass(Lane lane, const Format *format, unsigned flags)
{
    if (!(flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ))) {
        return lane;
    }
    bool has_two = lane.kind == LANE_EITHER || lane.kind == LANE_RANGE;
    NumberClass low = lane.kind == LANE_NAN ? NUMBER_NAN : number_class(format, lane.bits);
    NumberClass high = has_two ? number_class(format, lane.other) : low;
    if (is_excluded(low, flags) || is_excluded(high, flags) ||
        (flags & FLAG_NSZ && has_two && (low == NUMBER_ZERO) != (high == NUMBER_ZERO))) {
        lane.kind = LANE_ANY;
    }
    if (flags & FLAG_NSZ) {
        free_zero_sign(&lane, format);
    }
    return lane;
}

Lane calculation_pass(Lane lane, const Type *scalar, unsigned flags)
{
    return scalar->kind == TYPE_FLOAT ? pass(lane, lane_format(scalar), flags) : lane;
}

/* Up to that many places on either side, but not past zero or infinity. */
static Lane around(const Format *format, Bits bits, guint64 places)
{
    Bits infinity = number_infinity(format);
    Bits low = bits_field(bits, 0, format->width - 1);
    Bits high = low;
    if (mpn_sub_1(low.word, low.word, G_N_ELEMENTS(low.word), places)) {
        low = (Bits){{0}};
    }
    mpn_add_1(high.word, high.word, G_N_ELEMENTS(high.word), places);
    high = bits_compare(high, infinity) > 0 ? infinity : high;
    Bits sign = {{number_is_negative(format, bits)}};
    return (Lane){bits_insert(low, format->width - 1, sign), bits_insert(high, format->width - 1, sign),
                  LANE_RANGE};
}

/* What the operands that are floats have among them. */
typedef struct {
    unsigned classes; /* a bit for each NumberClass */
    unsigned marks;
    bool has_loose_nan;
    bool may_signal;
} Survey;

static bool has_class(const Survey *survey, NumberClass class)
{
    return survey->classes >> class & 1;
}

static Lane approximate(const Calculation *calculation, const Survey *survey, int index, Lane lane)
{
    const Format *format = &calculation->check.results[index];
    const Expected *expected = &calculation->sample.expected[index];
    unsigned own = calculation->known->traits;
    bool is_ordinary =
        lane.kind == LANE_EXACT && !(survey->classes & ~(1U << NUMBER_NORMAL | 1U << NUMBER_DENORMAL));
    if (own & IS_DIVISION && calculation->rules.has_loose_division && format->width < 64 && is_ordinary) {
        return around(format, lane.bits, LOOSE_DIVISION_ULPS);
    }
    if (!(own & IS_ELEMENTARY)) {
        return lane;
    }
    if (calculation->rules.is_tight) {
        return expected->kind == EXPECT_NEAR ? around(format, lane.bits, 1) : lane;
    }
    if (own & HAS_NO_ACCURACY && bits_compare(calculation->sample.operands[1], (Bits){{1}}) > 0) {
        return (Lane){0};
    }
    /* The LangRef promises what a C library gives; half of the digits is far less than any does. */
    return expected->kind == EXPECT_NEAR || is_ordinary
               ? around(format, lane.bits, UINT64_C(1) << format->precision / 2)
               : lane;
}

/* Whether flushing may reach it. The least normal number counts, since it may have been rounded up to. */
static bool is_tiny(const Format *format, const Lane *lane)
{
    Bits size = bits_field(lane->bits, 0, format->width - 1);
    bool is_zero = lane->kind == LANE_EXACT && number_class(format, size) == NUMBER_ZERO;
    return lane->kind != LANE_NAN && !is_zero &&
           bits_compare(size, bits_flip((Bits){{0}}, format->precision - 1)) <= 0;
}

/* Whether the operands and the flags are enough to allow any result. */
static bool is_open(const Calculation *calculation, const Survey *survey)
{
    unsigned own = calculation->known->traits;
    unsigned flags = calculation->flags;
    bool is_contracted =
        survey->marks & MARK_CONTRACTS || (survey->marks & MARK_ROUNDED && flags & FLAG_CONTRACT);
    return (flags & (FLAG_ARCP | FLAG_AFN | FLAG_REASSOC) && !(own & IS_COMPARISON)) ||
           (flags & FLAG_NNAN && has_class(survey, NUMBER_NAN)) ||
           (flags & FLAG_NINF && has_class(survey, NUMBER_INFINITE)) ||
           (flags & FLAG_NSZ && own & READS_ZERO_SIGN && has_class(survey, NUMBER_ZERO)) ||
           (own & CONTRACTS && is_contracted) ||
           (own & (IS_NUMBER_CHOICE | IS_ELEMENTARY) && survey->may_signal) ||
           (calculation->rules.may_flush && !(own & KEEPS_BITS) && has_class(survey, NUMBER_DENORMAL));
}

static Lane loosen(const Calculation *calculation, const Survey *survey, int index, Lane lane)
{
    const Format *format = &calculation->check.results[index];
    unsigned own = calculation->known->traits;
    if (lane.kind == LANE_EXACT && number_is_nan(format, lane.bits) &&
        (survey->has_loose_nan || calculation->rules.has_legacy_nans)) {
        lane.kind = LANE_NAN;
    }
    lane = approximate(calculation, survey, index, lane);
    bool may_flush = calculation->rules.may_flush && !(own & KEEPS_BITS);
    if (may_flush && is_tiny(format, &lane)) {
        return (Lane){0};
    }
    if (may_flush || (own & IS_NUMBER_CHOICE && survey->classes == 1U << NUMBER_ZERO)) {
        free_zero_sign(&lane, format);
    }
    lane = pass(lane, format, calculation->flags);
    if (own & CONTRACTS) {
        lane.marks |= MARK_ROUNDED | (calculation->flags & FLAG_CONTRACT ? MARK_CONTRACTS : 0);
    }
    return lane;
}

static Lane expected_lane(const Sample *sample, int index)
{
    const Expected *expected = &sample->expected[index];
    switch (expected->kind) {
    case EXPECT_BITS:
        return LANE_OF(expected->bits);
    case EXPECT_NEAR:
        return LANE_OF(number_from_real(&sample->check->results[index], expected->real, MPFR_RNDN));
    case EXPECT_ANYTHING:
        return (Lane){0};
    default:
        return (Lane){.kind = LANE_NAN};
    }
}

/* False if some operand is too loose to compute with. It then stands as the least integer. */
static bool take_operands(Calculation *calculation, const Lane *const *operands, bool may_signal,
                          Survey *survey)
{
    const Check *check = &calculation->check;
    bool are_known = true;
    for (int i = 0; i < check->operand_count; i++) {
        const Format *format = &check->operands[i];
        Bits *bits = &calculation->sample.operands[i];
        bool is_nan = operands[i]->kind == LANE_NAN &&
                      !(calculation->known->traits & READS_NAN && i + 1 == check->operand_count);
        *bits = operands[i]->bits;
        if (is_nan) {
            *bits = bits_flip(number_infinity(format), format->precision - 2);
        } else if (operands[i]->kind != LANE_EXACT) {
            *bits = bits_flip((Bits){{0}}, format->width - 1);
            are_known = false;
        }
        survey->marks |= operands[i]->marks;
        if (format->precision) {
            NumberClass class = number_class(format, *bits);
            survey->classes |= 1U << class;
            survey->has_loose_nan |= is_nan;
            survey->may_signal |=
                class == NUMBER_NAN && (calculation->rules.has_legacy_nans || (is_nan && may_signal) ||
                                        number_is_signalling(format, *bits));
        }
    }
    return are_known;
}

static bool run_whole(Calculation *calculation, const Lane *const *operands, bool may_signal, Lane *results)
{
    Sample *sample = &calculation->sample;
    unsigned own = calculation->known->traits;
    Survey survey = {0};
    bool has_claim = take_operands(calculation, operands, may_signal, &survey);
    if (!has_claim && own & MAY_TRAP && (own & MAY_OVERFLOW || operands[1]->kind != LANE_EXACT)) {
        return false;
    }
    has_claim = has_claim && !(calculation->has_floats && is_open(calculation, &survey));
    if (has_claim || own & MAY_TRAP) {
        sample->rounds_up = false;
        sample_consult(sample);
        if (sample->undefined && own & MAY_TRAP) {
            return false;
        }
        has_claim = has_claim && !sample->undefined;
    }
    for (int i = 0; i < calculation->check.result_count; i++) {
        results[i] = has_claim ? expected_lane(sample, i) : (Lane){0};
        if (results[i].kind != LANE_ANY && calculation->check.results[i].precision) {
            results[i] = loosen(calculation, &survey, i, results[i]);
        }
        results[i].marks |= survey.marks;
    }
    if (has_claim && own & ROUNDS_EITHER_WAY) {
        sample->rounds_up = true;
        sample_consult(sample);
        Lane upper = expected_lane(sample, 0);
        *results = lane_join(results, &upper);
        return !sample->undefined;
    }
    return true;
}

bool calculation_run(Calculation *calculation, const Lane *const *operands, bool may_signal, Lane *results)
{
    if (!calculation->product) {
        return run_whole(calculation, operands, may_signal, results);
    }
    Lane apart = {0};
    Lane fused = {0};
    run_whole(calculation->product, operands, may_signal, &apart);
    run_whole(calculation->sum, (const Lane *[MAX_OPERANDS]){&apart, operands[2]}, may_signal, &apart);
    run_whole(calculation, operands, may_signal, &fused);
    *results = lane_join(&fused, &apart);
    return true;
}
