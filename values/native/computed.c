/* The runtime routines that the host computes, exactly. Where C leaves a result undefined, any will do. */
#include "values/native/service.h"

static void quotient(mpz_ptr result, mpz_srcptr a, mpz_srcptr b)
{
    if (mpz_sgn(b)) {
        mpz_tdiv_q(result, a, b);
    }
}

static void rest(mpz_ptr result, mpz_srcptr a, mpz_srcptr b)
{
    if (mpz_sgn(b)) {
        mpz_tdiv_r(result, a, b);
    }
}

static void shift_left(mpz_ptr result, mpz_srcptr a, mpz_srcptr count)
{
    mpz_mul_2exp(result, a, mpz_get_ui(count) % BITS_WIDTH);
}

static void shift_right(mpz_ptr result, mpz_srcptr a, mpz_srcptr count)
{
    mpz_fdiv_q_2exp(result, a, mpz_get_ui(count) % BITS_WIDTH);
}

static int minimum(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_min)(result, x, y, rounding);
}

static int maximum(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_max)(result, x, y, rounding);
}

static int scale(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr exponent, mpfr_rnd_t rounding)
{
    return mpfr_mul_2si(result, x, mpfr_get_si(exponent, rounding), rounding);
}

static int fraction(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_exp_t exponent = 0;
    return mpfr_frexp(&exponent, result, x, rounding);
}

#define ARITHMETIC(name, instruction, function)                                                              \
    {"__" name "%F3 __aeabi_%a" name " __hexagon_" name "%F3 %Q" name, "F:FF",                               \
     "%r = " instruction " $F %a, %b", .binary = (function)}
#define COMPARISON(name, predicate, set)                                                                     \
    {"__" name "%F2", "s:FF", "%r = fcmp " predicate " $F %a, %b", .relations = (set)},                      \
    {                                                                                                        \
        "__aeabi_%acmp" name " %Qf" name, "b:FF", "%r = fcmp " predicate " $F %a, %b", .relations = (set)    \
    }
#define SHIFT(instruction) "%count = zext i32 %b to $I\n%r = " instruction " $I %a, %count"
#define LIBM(name, function) {name "%f", "F:F", "llvm." name, .unary = (function)}

const Recipe computed_recipes[] = {
    ARITHMETIC("add", "fadd", mpfr_add),
    ARITHMETIC("sub", "fsub", mpfr_sub),
    ARITHMETIC("mul", "fmul", mpfr_mul),
    ARITHMETIC("div", "fdiv", mpfr_div),
    COMPARISON("eq", "oeq", IS_EQUAL),
    COMPARISON("ne", "une", IS_LESS | IS_GREATER | IS_UNORDERED),
    COMPARISON("lt", "olt", IS_LESS),
    COMPARISON("le", "ole", IS_LESS | IS_EQUAL),
    COMPARISON("gt", "ogt", IS_GREATER),
    COMPARISON("ge", "oge", IS_GREATER | IS_EQUAL),
    {"__unord%F2 __aeabi_%acmpun", "b:FF", "%r = fcmp uno $F %a, %b", .relations = IS_UNORDERED},
    {"%Qcmp", "q:FF", "%r = fcmp ugt $F %a, %b", .relations = IS_GREATER | IS_UNORDERED},

    {"__extend%F%G2 __gnu_%h2f_ieee __aeabi_%h2f", "G:F", "%r = fpext $F %a to $G", .unary = mpfr_set},
    {"__aeabi_f2%d _Qp_%sto%q", "F:G", "%r = fpext $G %a to $F", .unary = mpfr_set},
    {"__trunc%G%F2 __gnu_f2%h_ieee __aeabi_%b2%a", "F:G", "%r = fptrunc $G %a to $F", .unary = mpfr_set},
    {"_Qp_%qto%s", "G:F", "%r = fptrunc $F %a to $G", .unary = mpfr_set},
    {"__fix%F%I __hexagon_fix%F%I __aeabi_%a2%iz _Qp_%qto%i", "I:F", "%r = fptosi $F %a to $I",
     .unary = mpfr_set},
    {"__fixuns%F%I __hexagon_fixuns%F%I __aeabi_%a2u%iz _Qp_%qtou%i", "U:F", "%r = fptoui $F %a to $I",
     .unary = mpfr_set},
    {"__float%I%F __hexagon_float%I%F __aeabi_%i2%a _Qp_%ito%q", "F:I", "%r = sitofp $I %a to $F",
     .unary = mpfr_set},
    {"__floatun%I%F __aeabi_u%i2%a _Qp_u%ito%q", "F:U", "%r = uitofp $I %a to $F", .unary = mpfr_set},

    {"__mul%I3 __aeabi_%imul", "I:II", "%r = mul $I %a, %b", .integer = mpz_mul},
    {"__div%I3 __hexagon_div%I3 __aeabi_%idiv", "I:II", "%r = sdiv $I %a, %b", .integer = quotient},
    {"__udiv%I3 __hexagon_udiv%I3 __aeabi_u%idiv", "U:UU", "%r = udiv $I %a, %b", .integer = quotient},
    {"__mod%I3 __hexagon_mod%I3", "I:II", "%r = srem $I %a, %b", .integer = rest},
    {"__umod%I3 __hexagon_umod%I3", "U:UU", "%r = urem $I %a, %b", .integer = rest},
    {"__aeabi_%idivmod", "II:II", "%r = srem $I %a, %b", .integer = quotient},
    {"__aeabi_u%idivmod", "UU:UU", "%r = urem $I %a, %b", .integer = quotient},
    {"__ashl%I3 __aeabi_%ilsl", "I:Ii", SHIFT("shl"), .integer = shift_left},
    {"__ashr%I3 __aeabi_%iasr", "I:Ii", SHIFT("ashr"), .integer = shift_right},
    {"__lshr%I3 __aeabi_%ilsr", "U:Ui", SHIFT("lshr"), .integer = shift_right},

    {"fmod%f", "F:FF", "%r = frem $F %a, %b", .binary = mpfr_fmod},
    {"fma%f", "F:FFF", "llvm.fma", .ternary = mpfr_fma},
    {"fmin%f", "F:FF", "llvm.minnum", .binary = mpfr_min},
    {"fmax%f", "F:FF", "llvm.maxnum", .binary = mpfr_max},
    {"fminimum%f", "F:FF", "llvm.minimum", .binary = minimum},
    {"fmaximum%f", "F:FF", "llvm.maximum", .binary = maximum},
    {"fminimum_num%f", "F:FF", "llvm.minimumnum", .binary = mpfr_min},
    {"fmaximum_num%f", "F:FF", "llvm.maximumnum", .binary = mpfr_max},
    {"ldexp%f", "F:Fi", "llvm.ldexp", .binary = scale},
    {"frexp%f", "Fe:F", "%both = call {$F, i32} @llvm.frexp($F %a)\n%r = extractvalue {$F, i32} %both, 1",
     .unary = fraction},
    {"sqrt%f __hexagon_sqrt%f __hexagon_sqrt%F2 %Qsqrt", "F:F", "llvm.sqrt", .unary = mpfr_sqrt},
    LIBM("floor", mpfr_rint_floor),
    LIBM("ceil", mpfr_rint_ceil),
    LIBM("trunc", mpfr_rint_trunc),
    LIBM("round", mpfr_rint_round),
    LIBM("roundeven", mpfr_rint_roundeven),
    LIBM("rint", mpfr_rint_roundeven),
    LIBM("nearbyint", mpfr_rint_roundeven),
    {"lround%f", "l:F", "llvm.lround", .unary = mpfr_rint_round},
    {"llround%f", "L:F", "llvm.llround", .unary = mpfr_rint_round},
    {"lrint%f", "l:F", "llvm.lrint", .unary = mpfr_rint_roundeven},
    {"llrint%f", "L:F", "llvm.llrint", .unary = mpfr_rint_roundeven},
    LIBM("exp", mpfr_exp),
    LIBM("exp2", mpfr_exp2),
    LIBM("exp10", mpfr_exp10),
    LIBM("log", mpfr_log),
    LIBM("log2", mpfr_log2),
    LIBM("log10", mpfr_log10),
    LIBM("sin", mpfr_sin),
    LIBM("cos", mpfr_cos),
    LIBM("tan", mpfr_tan),
    LIBM("asin", mpfr_asin),
    LIBM("acos", mpfr_acos),
    LIBM("atan", mpfr_atan),
    LIBM("sinh", mpfr_sinh),
    LIBM("cosh", mpfr_cosh),
    LIBM("tanh", mpfr_tanh),
    {"atan2%f", "F:FF", "llvm.atan2", .binary = mpfr_atan2},
    {"pow%f", "F:FF", "llvm.pow", .binary = mpfr_pow},
    {"__powi%F2", "F:Fi", "llvm.powi", .binary = mpfr_pow},
    {0},
};
