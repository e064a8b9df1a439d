/* Uniform bits almost never meet a tie, a carry chain or a boundary, so most draws aim at one. */
#include "values/reference/inputs.h"

struct Inputs {
    const Check *check;
    GRand *random;
    GArray *specials[MAX_OPERANDS];
    bool exhaustive;
    uint64_t position, fixed_count, random_count;
};

/* Where some type's range or precision ends. */
static const int boundaries[] = {-1075, -1074, -1022, -150, -149, -134, -133, -126, -25, -24, -14,  -1,
                                 0,     1,     7,     8,    10,   11,   15,   16,   23,  24,  31,   32,
                                 52,    53,    63,    64,   112,  113,  127,  128,  255, 256, 1023, 1024};

static Bits power_of_two(const Format *format, int exponent)
{
    if (!format->precision) {
        return bits_flip((Bits){0}, CLAMP(exponent, 0, format->width - 1));
    }
    MPFR_DECL_INIT(value, 64);
    mpfr_set_ui_2exp(value, 1, exponent, MPFR_RNDN);
    return number_from_real(format, value, MPFR_RNDN);
}

static void add_both_signs(GArray *values, const Format *format, Bits bits)
{
    Bits pair[] = {bits, number_negate(format, bits)};
    g_array_append_vals(values, pair, 2);
}

static void add_with_neighbours(GArray *values, const Format *format, int exponent)
{
    for (int distance = -1; distance <= 1; distance++) {
        add_both_signs(values, format, number_step(format, power_of_two(format, exponent), distance));
    }
}

GArray *inputs_specials(const Format *format, int operand_count)
{
    GArray *values = g_array_new(false, false, sizeof(Bits));
    add_with_neighbours(values, format, 0);
    if (!format->precision) {
        add_with_neighbours(values, format, format->width - 1);
        if (operand_count < 3) {
            add_with_neighbours(values, format, format->width / 2);
            add_with_neighbours(values, format, (int)g_bit_storage(format->width) - 1);
        }
    } else {
        int top = format_max_exponent(format);
        add_both_signs(values, format, (Bits){{0}});
        add_both_signs(values, format, (Bits){{1}});
        add_with_neighbours(values, format, top + 1); /* the largest, infinity and a signalling NaN */
        add_both_signs(values, format, bits_flip(power_of_two(format, top + 1), format->precision - 2));
        if (operand_count < 3) {
            add_with_neighbours(values, format, 1 - top);
            add_with_neighbours(values, format, format->precision - 1);
            add_both_signs(values, format, power_of_two(format, -1));
            add_both_signs(values, format, power_of_two(format, 1));
            add_both_signs(values, format, bits_flip(power_of_two(format, 1), format->precision - 2));
        }
    }
    for (size_t i = 0; operand_count == 1 && i < G_N_ELEMENTS(boundaries); i++) {
        add_with_neighbours(values, format, boundaries[i]);
    }
    return values;
}

/* WIDTH bits: uniform or in long runs, and often ending as a tie does, or just beside one. */
static void random_pattern(mpz_t out, GRand *random, int width)
{
    mpz_set_ui(out, 0);
    bool in_runs = g_rand_int_range(random, 0, 4) == 0;
    for (int filled = 0, length = 0; filled < width; filled += length) {
        length = in_runs ? g_rand_int_range(random, 1, 33) : 32;
        uint32_t chunk = in_runs ? -(uint32_t)g_rand_boolean(random) : g_rand_int(random);
        mpz_mul_2exp(out, out, length);
        mpz_add_ui(out, out, chunk >> (32 - length));
    }
    if (width > 0 && g_rand_int_range(random, 0, 3) == 0) {
        static const int precisions[] = {8, 11, 24, 53, 113};
        int kept = g_rand_boolean(random) ? precisions[g_rand_int_range(random, 0, G_N_ELEMENTS(precisions))]
                                          : g_rand_int_range(random, 1, width + 1);
        int half = MAX(width - kept, 0);
        mpz_fdiv_q_2exp(out, out, half);
        mpz_setbit(out, 0);
        mpz_mul_2exp(out, out, half);
        mpz_add_ui(out, out, g_rand_int_range(random, 0, 3));
        mpz_sub_ui(out, out, 1);
    }
    mpz_fdiv_r_2exp(out, out, width);
}

static int random_exponent(const Format *format, GRand *random)
{
    int top = format_max_exponent(format);
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
    case 1:
        return g_rand_int_range(random, 1 - top - format->precision, top + 1);
    case 2:
        return g_rand_int_range(random, 1 - top - format->precision, 3 - top);
    case 3: {
        int boundary = boundaries[g_rand_int_range(random, 0, G_N_ELEMENTS(boundaries))];
        int exponent = boundary - g_rand_boolean(random);
        return CLAMP(exponent, -top, top);
    }
    case 4:
    case 5:
        return g_rand_int_range(random, -format->precision - 2, format->precision + 2);
    default:
        return g_rand_int_range(random, -4, 5);
    }
}

Bits inputs_random(const Format *format, GRand *random)
{
    int length = format->precision;
    if (!length) {
        length = g_rand_boolean(random) ? format->width : g_rand_int_range(random, 1, format->width + 1);
    }
    mpz_t pattern;
    mpz_init(pattern);
    random_pattern(pattern, random, length - 1);
    mpz_setbit(pattern, length - 1);
    Bits bits = number_from_integer(format, pattern);
    if (format->precision) {
        MPFR_DECL_INIT(value, EXACT_PRECISION);
        mpfr_set_z_2exp(value, pattern, random_exponent(format, random) - (length - 1), MPFR_RNDN);
        bits = number_from_real(format, value, MPFR_RNDZ);
    }
    mpz_clear(pattern);
    if (format->width == 1) {
        return (Bits){{g_rand_boolean(random)}};
    }
    return g_rand_boolean(random) ? number_negate(format, bits) : bits;
}

Bits inputs_near(const Format *format, GRand *random, const mpfr_t value)
{
    return number_step(format, number_from_real(format, value, MPFR_RNDN), g_rand_int_range(random, -2, 3));
}

static Bits random_lane(Inputs *inputs, int operand)
{
    const GArray *specials = inputs->specials[operand];
    if (g_rand_int_range(inputs->random, 0, 16) == 0) {
        return g_array_index(specials, Bits, g_rand_int_range(inputs->random, 0, (int)specials->len));
    }
    return inputs_random(&inputs->check->operands[operand], inputs->random);
}

static void draw(Inputs *inputs, Bits *operands)
{
    const Check *check = inputs->check;
    const Format *formats = check->operands;
    for (int i = 0; i < check->operand_count; i++) {
        operands[i] = random_lane(inputs, i);
        for (int lane = 1; lane < formats[i].lanes; lane++) {
            operands[i] = bits_insert(operands[i], lane * formats[i].width, random_lane(inputs, i));
        }
    }
    int choice = g_rand_int_range(inputs->random, 0, 8);
    if (choice < 4 && check->operation->sharpen) {
        check->operation->sharpen(check, inputs->random, operands);
    } else if (choice == 4 && formats[0].lanes == 1 && g_str_equal(formats[0].name, formats[1].name)) {
        /* Operands that nearly cancel or tie. */
        operands[1] = bits_flip(operands[0], g_rand_int_range(inputs->random, 0, formats[0].width));
        operands[1] = g_rand_boolean(inputs->random) ? number_negate(&formats[0], operands[1]) : operands[1];
    }
}

Inputs *inputs_new(const Check *check, int exhaustive_width, uint64_t random_count, uint32_t seed)
{
    Inputs *inputs = g_new(Inputs, 1);
    *inputs = (Inputs){check, g_rand_new_with_seed(seed), .fixed_count = 1, .random_count = random_count};
    int width = 0;
    for (int i = 0; i < check->operand_count; i++) {
        inputs->specials[i] = inputs_specials(&check->operands[i], check->operand_count);
        inputs->fixed_count *= check->operands[i].lanes == 1 ? inputs->specials[i]->len : 0;
        width += check->operands[i].width * check->operands[i].lanes;
    }
    if (width <= exhaustive_width) {
        inputs->exhaustive = true;
        inputs->fixed_count = UINT64_C(1) << width;
        inputs->random_count = 0;
    }
    return inputs;
}

void inputs_free(Inputs *inputs)
{
    for (int i = 0; i < inputs->check->operand_count; i++) {
        g_array_unref(inputs->specials[i]);
    }
    g_rand_free(inputs->random);
    g_free(inputs);
}

bool inputs_are_exhaustive(const Inputs *inputs)
{
    return inputs->exhaustive;
}

bool inputs_next(Inputs *inputs, Bits *operands)
{
    uint64_t position = inputs->position++;
    if (position >= inputs->fixed_count) {
        draw(inputs, operands);
        return position - inputs->fixed_count < inputs->random_count;
    }
    for (int i = 0; i < inputs->check->operand_count; i++) {
        const Format *format = &inputs->check->operands[i];
        if (inputs->exhaustive) {
            int width = format->width * format->lanes;
            operands[i] = (Bits){{position & ((UINT64_C(1) << width) - 1)}};
            position >>= width;
        } else {
            operands[i] = g_array_index(inputs->specials[i], Bits, position % inputs->specials[i]->len);
            position /= inputs->specials[i]->len;
        }
    }
    return true;
}
