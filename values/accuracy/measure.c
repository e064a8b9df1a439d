/* Compares what a kernel computes with what it should, and keeps the worst case. */
#include "values/accuracy/measure.h"

#include "values/reference/inputs.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum {
    BATCH_SIZE = 1 << 16,
};

static const double bound_ulps = 1;

static void consult_original(Sample *sample, const Kernel *original)
{
    Bits results[MAX_RESULTS];
    kernel_run(original, sample->operands, results);
    for (int i = 0; i < sample->check->result_count; i++) {
        expect_bits(sample, i, results[i]);
    }
}

/* Two correct compilations may differ in a NaN's sign and payload. */
static bool equal_but_for_nans(const Format *format, Bits a, Bits b)
{
    for (int lane = 0; lane < format->lanes; lane++) {
        Bits x = bits_field(a, lane * format->width, format->width);
        Bits y = bits_field(b, lane * format->width, format->width);
        if (!bits_equal(x, y) && !(number_is_nan(format, x) && number_is_nan(format, y))) {
            return false;
        }
    }
    return true;
}

/* Infinity counts as the number after the largest. */
static double distance_ulps(const Format *format, Bits bits, const mpfr_t truth)
{
    if (number_is_nan(format, bits) || number_is_negative(format, bits) != (mpfr_signbit(truth) != 0)) {
        return INFINITY;
    }
    MPFR_DECL_INIT(value, 64);
    number_to_real(value, format, bits);
    if (mpfr_inf_p(value)) {
        mpfr_set_si_2exp(value, mpfr_signbit(value) ? -1 : 1, format_max_exponent(format) + 1, MPFR_RNDN);
    }
    mpfr_sub(value, value, truth, MPFR_RNDN);
    mpfr_mul_2si(value, value, -number_ulp_exponent(format, truth), MPFR_RNDN);
    return fabs(mpfr_get_d(value, MPFR_RNDN));
}

static double error_ulps(const Sample *sample, int result, Bits bits)
{
    const Format *format = &sample->check->results[result];
    const Expected *expected = &sample->expected[result];
    bool right = true;
    switch (expected->kind) {
    case EXPECT_NEAR:
        return distance_ulps(format, bits, expected->real);
    case EXPECT_BITS:
        right = bits_equal(bits, expected->bits) ||
                (!sample->check->operation->reference && equal_but_for_nans(format, bits, expected->bits));
        break;
    case EXPECT_NAN:
        right = number_is_nan(format, bits);
        break;
    case EXPECT_QUIET:
        right = number_is_nan(format, bits) && bits_test(bits, format->precision - 2);
        break;
    case EXPECT_ANYTHING:
        break;
    }
    return right ? 0 : INFINITY;
}

/* Whether libm's double shows that this input is neither wrong nor a new worst case. That makes 2^32
 * inputs a matter of minutes; every error that is reported is still MPFR's. */
static bool is_clearly_fine(const Check *check, double got, double estimate, double worst_ulps)
{
    const Format *format = &check->type;
    if (isnan(estimate) || isnan(got)) {
        return isnan(estimate) && isnan(got);
    }
    if (!signbit(got) != !signbit(estimate)) {
        return false;
    }
    if (got == estimate || estimate == 0) {
        return got == estimate;
    }
    int top = format_max_exponent(format);
    int exponent = ilogb(estimate);
    if (isinf(got) || exponent > top) {
        return isinf(got) && exponent > top;
    }
    double tolerance_ulps = MIN(worst_ulps + 1e-5, 0.999 * bound_ulps);
    return check->approximate &&
           fabs(got - estimate) < ldexp(tolerance_ulps, MAX(exponent, 1 - top) + 1 - format->precision);
}

static bool passes_screening(const Sample *sample, const Kernel *kernel, double worst_ulps)
{
    const Check *check = sample->check;
    if (!check->operation->estimates[0] || check->type.width > 32) {
        return false;
    }
    Bits results[MAX_RESULTS];
    kernel_run(kernel, sample->operands, results);
    double x = number_to_double(&check->type, sample->operands[0].word[0]);
    bool fine = x != 0 && !isinf(x);
    for (int i = 0; fine && i < check->result_count; i++) {
        double got = number_to_double(&check->type, results[i].word[0]);
        fine = is_clearly_fine(check, got, check->operation->estimates[i](x), worst_ulps);
    }
    return fine;
}

static void append_real(GString *text, const mpfr_t value)
{
    char digits[96];
    mpfr_snprintf(digits, sizeof digits, "%Ra", value);
    g_string_append(text, digits);
}

static void append_value(GString *text, const Format *format, Bits bits)
{
    if (format->precision && format->lanes == 1 && !number_is_nan(format, bits)) {
        MPFR_DECL_INIT(value, 128);
        number_to_real(value, format, bits);
        append_real(text, value);
        return;
    }
    int top = (format->width * format->lanes - 1) / 64;
    g_string_append_printf(text, "%s0x%" PRIx64, format->precision && format->lanes == 1 ? "nan:" : "",
                           bits.word[top]);
    while (top-- > 0) {
        g_string_append_printf(text, "%016" PRIx64, bits.word[top]);
    }
}

static void describe(const Sample *sample, int result, Bits got, Measurement *out)
{
    const Check *check = sample->check;
    const Expected *expected = &sample->expected[result];
    g_autoptr(GString) text = g_string_new("(");
    for (int i = 0; i < check->operand_count; i++) {
        g_string_append(text, i ? ", " : "");
        append_value(text, &check->operands[i], sample->operands[i]);
    }
    g_string_append_printf(text, "%s%s) gives ", *sample->variant ? ", " : "", sample->variant);
    append_value(text, &check->results[result], got);
    g_string_append_printf(text, "%s, not ", result ? " as its second result" : "");
    if (expected->kind == EXPECT_NEAR) {
        append_real(text, expected->real);
    } else if (expected->kind == EXPECT_BITS) {
        append_value(text, &check->results[result], expected->bits);
    } else {
        g_string_append(text, expected->kind == EXPECT_QUIET ? "a quiet NaN" : "a NaN");
    }
    g_strlcpy(out->detail, text->str, sizeof out->detail);
}

static void try_input(Sample *sample, const Kernel *kernel, const Kernel *original, Measurement *out)
{
    const Check *check = sample->check;
    if (passes_screening(sample, kernel, out->worst_ulps)) {
        out->input_count++;
        return;
    }
    if (original) {
        consult_original(sample, original);
    } else {
        sample_consult(sample);
    }
    if (sample->undefined) {
        return;
    }
    out->input_count++;
    Bits results[MAX_RESULTS];
    kernel_run(kernel, sample->operands, results);
    bool wrong = false;
    for (int i = 0; i < check->result_count; i++) {
        double ulps = error_ulps(sample, i, results[i]);
        wrong |= ulps > bound_ulps;
        if (ulps > out->worst_ulps) {
            out->worst_ulps = ulps;
            describe(sample, i, results[i], out);
        }
    }
    out->wrong_count += wrong;
}

static void try_inputs(Sample *sample, const Kernel *kernel, const Kernel *original,
                       const ValuesOptions *options, Measurement *out)
{
    const Check *check = sample->check;
    bool one_float = check->operand_count == 1 && g_str_equal(check->operands[0].name, "float");
    int exhaustive_width = options->poison ? 0 : options->all_floats && one_float ? 32 : 16;
    g_autoptr(Inputs) inputs = inputs_new(check, exhaustive_width, options->random_count, options->seed);
    out->exhaustive = inputs_are_exhaustive(inputs);
    for (uint64_t i = 0; inputs_next(inputs, sample->operands); i++) {
        if (i % BATCH_SIZE == 0) {
            alarm(PATIENCE_S);
        }
        try_input(sample, kernel, original, out);
    }
}

void measure_kernel(const Check *check, const char *variant, const Kernel *kernel, const Kernel *original,
                    const ValuesOptions *options, Measurement *total)
{
    Sample sample;
    sample_init(&sample, check, variant);
    try_inputs(&sample, kernel, original, options, total);
    sample_clear(&sample);
}

void measure_conclude(Measurement *out, Status status, const char *detail)
{
    *out = (Measurement){status};
    g_strlcpy(out->detail, detail, sizeof out->detail);
}

/* Adds to TOTAL, or puts in OUT why it could not. */
static bool measure_variant(const Check *check, const char *variant, const ValuesOptions *options,
                            Measurement *total, Measurement *out)
{
    alarm(PATIENCE_S);
    measure_conclude(out, STATUS_SKIPPED, "not in this LLVM");
    if (!kernel_exists(check, variant)) {
        return false;
    }
    measure_conclude(out, STATUS_SKIPPED, "this LLVM cannot compile the original for the host");
    bool needs_original = !check->operation->reference;
    g_autoptr(Kernel) original = needs_original ? kernel_new(check, variant, KERNEL_ORIGINAL, NULL) : NULL;
    if (needs_original && !original) {
        return false;
    }
    measure_conclude(out, STATUS_FAILED, "while expanding or compiling");
    g_autoptr(GError) error = NULL;
    g_autoptr(Kernel) kernel =
        kernel_new(check, variant, options->optimize ? KERNEL_OPTIMIZED : KERNEL_EXPANDED, &error);
    if (!kernel) {
        measure_conclude(out, STATUS_FAILED, error->message);
        return false;
    }
    measure_conclude(out, STATUS_FAILED, "while running");
    measure_kernel(check, variant, kernel, original, options, total);
    return true;
}

void measure(const Check *check, const ValuesOptions *options, Measurement *out)
{
    Measurement total = {0};
    g_auto(GStrv) variants = check_variants(check);
    for (char **variant = variants; *variant; variant++) {
        if (!measure_variant(check, *variant, options, &total, out)) {
            return;
        }
    }
    total.status = total.wrong_count ? STATUS_FAILED : STATUS_OK;
    *out = total;
}
