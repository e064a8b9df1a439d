#include "values/native/service.h"

#include <string.h>

static const char floats[] = "hf=half bf=bfloat sf=float df=double tf=fp128 kf=fp128";
static const char arm_floats[] = "h=half f=float d=double";

/* How %LETTER in a pattern may be spelt, and the type that each spelling means. */
static const struct {
    char letter;
    size_t member;
    const char *spellings;
} placeholders[] = {
    {'F', offsetof(Service, f), floats},
    {'G', offsetof(Service, g), floats},
    {'I', offsetof(Service, integer), "si=i32 di=i64 ti=i128"},
    {'f', offsetof(Service, f), "=double f=float l=fp128 f128=fp128"}, /* C */
    {'a', offsetof(Service, f), arm_floats},
    {'b', offsetof(Service, g), arm_floats},
    {'i', offsetof(Service, integer), "i=i32 l=i64 x=i64"}, /* Arm and SPARC */
    {'q', offsetof(Service, f), "q=fp128"},                 /* SPARC */
    {'Q', offsetof(Service, f), "_Qp_=fp128"},
    {'s', offsetof(Service, g), "s=float d=double"},
    {'h', offsetof(Service, f), "h=half"},
    {'d', offsetof(Service, f), "d=double"},
    {'n', offsetof(Service, integer), "1=i8 2=i16 4=i32 8=i64 16=i128"},
};

/* The pattern ends at a space. */
static bool match(const char *pattern, const char *name, Service *service)
{
    for (; *name && *pattern == *name && *pattern != '%' && *pattern != ' '; pattern++) {
        name++;
    }
    if (*pattern != '%') {
        return !*name && (!*pattern || *pattern == ' ');
    }
    size_t row = 0;
    while (placeholders[row].letter != pattern[1]) {
        row++;
    }
    g_auto(GStrv) words = g_strsplit_set(placeholders[row].spellings, " =", -1);
    for (char **word = words; *word; word += 2) {
        if (g_str_has_prefix(name, word[0]) && match(pattern + 2, name + strlen(word[0]), service)) {
            G_STRUCT_MEMBER(Format, service, placeholders[row].member) = format_named(word[1]);
            return true;
        }
    }
    return false;
}

bool service_find(Service *service, const Platform *platform, const char *name)
{
    *service =
        (Service){name, NULL, platform, format_named("float"), format_named("float"), format_named("i8")};
    const Recipe *const tables[] = {computed_recipes, written_recipes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const Recipe *recipe = tables[i]; recipe->names; recipe++) {
            for (const char *pattern = recipe->names; pattern; pattern = strchr(pattern, ' ')) {
                pattern += *pattern == ' ';
                if (match(pattern, name, service)) {
                    service->recipe = recipe;
                    /* The real runtimes have 128-bit integers only for 64-bit CPUs. */
                    return service->integer.width <= 16 * (int)platform->word;
                }
            }
        }
    }
    return false;
}

Format service_format(const Service *service, char letter)
{
    if (strchr("FG", letter)) {
        return letter == 'F' ? service->f : service->g;
    }
    if (strchr("IU", letter)) {
        return service->integer;
    }
    bool is_wide = letter == 'L' || (strchr("lpbsq", letter) && service->platform->word == 8);
    return format_named(is_wide ? "i64" : "i32");
}

const char *service_parameters(const Service *service)
{
    return strchr(service->recipe->signature, ':') + 1;
}

typedef struct {
    mpfr_t reals[SERVICE_ARITY];
    mpz_t integers[SERVICE_ARITY];
} Operands;

static void read_operands(Operands *operands, const Service *service, const Bits *arguments)
{
    const char *letters = service_parameters(service);
    for (size_t i = 0; i < SERVICE_ARITY; i++) {
        mpfr_init2(operands->reals[i], BITS_WIDTH / 2);
        mpz_init(operands->integers[i]);
    }
    for (size_t i = 0; letters[i]; i++) {
        Format format = service_format(service, letters[i]);
        if (format.precision) {
            number_to_real(operands->reals[i], &format, arguments[i]);
        } else {
            number_to_integer(operands->integers[i], &format, arguments[i], letters[i] != 'U');
            mpfr_set_z(operands->reals[i], operands->integers[i], MPFR_RNDN);
        }
    }
}

static void clear_operands(Operands *operands)
{
    for (size_t i = 0; i < SERVICE_ARITY; i++) {
        mpfr_clear(operands->reals[i]);
        mpz_clear(operands->integers[i]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operands, clear_operands)

static unsigned relate(const Operands *operands)
{
    if (mpfr_unordered_p(operands->reals[0], operands->reals[1])) {
        return IS_UNORDERED;
    }
    int order = mpfr_cmp(operands->reals[0], operands->reals[1]);
    return order < 0 ? IS_LESS : order > 0 ? IS_GREATER : IS_EQUAL;
}

static long compare(const Recipe *recipe, unsigned relation)
{
    if (recipe->signature[0] == 'b') {
        return (recipe->relations & relation) != 0;
    }
    if (recipe->signature[0] == 'q') {
        return relation == IS_EQUAL ? 0 : relation == IS_LESS ? 1 : relation == IS_GREATER ? 2 : 3;
    }
    /* A NaN gives the sign that makes the routine's own comparison false. */
    if (relation == IS_UNORDERED) {
        return (recipe->relations & (IS_LESS | IS_GREATER)) == IS_GREATER ? -1 : 1;
    }
    return (relation == IS_GREATER) - (relation == IS_LESS);
}

static Bits from_long(const Format *format, long value)
{
    return bits_field((Bits){{(uint64_t)value}}, 0, format->width);
}

/* Rounds to odd, so that the second rounding, to the result's type, is as good as the only one. */
static void compute_real(mpfr_t result, const Recipe *recipe, const Operands *operands)
{
    const mpfr_t *x = operands->reals;
    int inexact = recipe->unary    ? recipe->unary(result, x[0], MPFR_RNDZ)
                  : recipe->binary ? recipe->binary(result, x[0], x[1], MPFR_RNDZ)
                                   : recipe->ternary(result, x[0], x[1], x[2], MPFR_RNDZ);
    mpfr_prec_round(result, mpfr_get_prec(result) + 1, MPFR_RNDZ);
    if (inexact) {
        (inexact < 0 ? mpfr_nextabove : mpfr_nextbelow)(result);
    }
}

/* Some back ends move a half by way of float, and count on the library to keep a NaN's sign and payload. */
static Bits convert_nan(const Format *to, const Format *from, Bits nan, Bits quiet)
{
    int kept = MIN(to->precision, from->precision) - 1;
    Bits payload = bits_field(nan, from->precision - 1 - kept, kept);
    Bits result = bits_insert(bits_field(quiet, 0, to->width - 1), to->precision - 1 - kept, payload);
    return number_is_negative(from, nan) ? bits_flip(result, to->width - 1) : result;
}

/* Saturates, as the usual libraries do, so that a witness holds with them even if it rests on such a value.
 */
static Bits truncate_to_integer(const Format *format, bool is_signed, const mpfr_t real)
{
    int magnitude_width = format->width - is_signed;
    bool is_negative = !mpfr_nan_p(real) && mpfr_signbit(real);
    if (mpfr_zero_p(real) || (is_negative && !is_signed)) {
        return (Bits){0};
    }
    if (!mpfr_regular_p(real) || mpfr_get_exp(real) > magnitude_width) {
        return is_negative ? bits_flip((Bits){0}, magnitude_width)
                           : bits_field((Bits){{UINT64_MAX, UINT64_MAX}}, 0, magnitude_width);
    }
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, real, MPFR_RNDZ);
    Bits result = number_from_integer(format, whole);
    mpz_clear(whole);
    return result;
}

static Bits real_result(const Service *service, const Operands *operands, const Bits *arguments)
{
    Format format = service_format(service, service->recipe->signature[0]);
    Format first = service_format(service, service_parameters(service)[0]);
    mpfr_t real;
    mpfr_init2(real, EXACT_PRECISION - 1);
    compute_real(real, service->recipe, operands);
    Bits result = {0};
    if (format.precision) {
        result = number_from_real(&format, real, MPFR_RNDN);
        if (mpfr_nan_p(real) && number_is_nan(&first, arguments[0])) {
            result = convert_nan(&format, &first, arguments[0], result);
        }
    } else {
        result = truncate_to_integer(&format, service->recipe->signature[0] != 'U', real);
    }
    mpfr_clear(real);
    return result;
}

void service_compute(const Service *service, const Bits *arguments, Bits *results)
{
    const Recipe *recipe = service->recipe;
    Format format = service_format(service, recipe->signature[0]);
    g_auto(Operands) operands;
    read_operands(&operands, service, arguments);
    if (recipe->relations) {
        results[0] = from_long(&format, compare(recipe, relate(&operands)));
    } else if (recipe->integer) {
        mpz_t *z = operands.integers;
        recipe->integer(z[2], z[0], z[1]);
        results[0] = number_from_integer(&format, z[2]);
        /* Only a division has a second result. */
        mpz_submul(z[0], z[1], z[2]);
        results[1] = number_from_integer(&format, z[0]);
    } else {
        Format exponent = service_format(service, 'e');
        results[0] = real_result(service, &operands, arguments);
        results[1] =
            from_long(&exponent, mpfr_regular_p(operands.reals[0]) ? mpfr_get_exp(operands.reals[0]) : 0);
    }
}

Bits service_expect(const Service *service, const Bits *arguments)
{
    if (service->recipe->relations) {
        g_auto(Operands) operands;
        read_operands(&operands, service, arguments);
        return (Bits){{(service->recipe->relations & relate(&operands)) != 0}};
    }
    Bits results[2] = {0};
    service_compute(service, arguments, results);
    return results[service->recipe->signature[1] != ':'];
}
