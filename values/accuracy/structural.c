/* The expansions that rearrange an operation. Their reference is the original IR, compiled for the host, so
 * each body keeps whatever the LangRef leaves open out of its results. */
#include "values/accuracy/check.h"

/* clang-format off */

/* Four lanes' %mask and %length from %c, and the lanes that both leave %active. */
#define PREDICATE \
    "%low = trunc i8 %c to i4\n" \
    "%mask = bitcast i4 %low to <4 x i1>\n" \
    "%byte = zext i8 %c to i32\n" \
    "%length = urem i32 %byte, 5\n" \
    "%beyond = shl i32 -1, %length\n" \
    "%within = xor i32 %beyond, -1\n" \
    "%both = and i32 %within, %byte\n" \
    "%nibble = trunc i32 %both to i4\n" \
    "%active = bitcast i4 %nibble to <4 x i1>\n"
#define MASKED "<4 x i1> %mask, i32 %length)\n"
#define ACTIVE_LANES "%r = select <4 x i1> %active, $R %x, $R zeroinitializer"

/* Which zero is the smaller, and what a signalling NaN gives, differ between versions. */
#define TAMED(x) "%tame_" x " = fadd $T %" x ", zeroinitializer\n"

/* %b in memory at %p, and pointers to its lanes in another order; %s is what is there at the end. */
#define IN_MEMORY(access) PREDICATE \
    "%p = alloca $T, align 32\n" \
    "store $T %b, ptr %p\n" \
    "%each = getelementptr $E, ptr %p, <4 x i32> <i32 2, i32 0, i32 2, i32 1>\n" \
    access "\n%s = load $T, ptr %p"
#define STORED(access) IN_MEMORY(access "\n%r = load $T, ptr %p")

/* %p is some aligned $T within the eight bytes of %b; %s is all of them at the end. */
#define IN_A_WORD(access) \
    "%word = alloca i64, align 8\n" \
    "store i64 %b, ptr %word\n" \
    "%size = getelementptr $T, ptr null, i32 1\n" \
    "%bytes = ptrtoint ptr %size to i8\n" \
    "%product = mul i8 %c, %bytes\n" \
    "%offset = and i8 %product, 7\n" \
    "%p = getelementptr i8, ptr %word, i8 %offset\n" \
    access "\n%s = load i64, ptr %word"

#define REDUCTION(kind, types) {"llvm.vector.reduce." kind, "E : T", types}
#define ORDERED_REDUCTION(kind) {"llvm.vector.reduce." kind, "E : E T", "4xhalf 3xfloat 4xdouble"}
#define TAMED_REDUCTION(kind) \
    {"llvm.vector.reduce." kind, "E : T", "3xfloat 4xdouble", .body = TAMED("a") "%r = call $E @$O($T %tame_a)"}
#define VP_UNARY(name, signature, types, tail) \
    {"llvm.vp." name, signature " : T T i8", types, .body = PREDICATE "%x = call $R @$O($T %a, " tail MASKED ACTIVE_LANES}
#define VP_BINARY(name, types) VP_UNARY(name, "T", types, "$T %b, ")
#define VP_DIVISION(name) \
    {"llvm.vp." name, "T : T T i8", "4xi32", .body = PREDICATE \
     "%some = and $T %b, <i32 -3, i32 -3, i32 -3, i32 -3>\n" \
     "%safe = or $T %some, <i32 1, i32 1, i32 1, i32 1>\n" \
     "%divisor = select <4 x i1> %active, $T %safe, $T zeroinitializer\n" \
     "%x = call $T @$O($T %a, $T %divisor, " MASKED ACTIVE_LANES}
#define VP_REDUCTION(kind, types) \
    {"llvm.vp.reduce." kind, "E : E T i8", types, .body = PREDICATE "%r = call $E @$O($E %a, $T %b, " MASKED}
#define ACCESS(name, text) {name, "T T : T T i8", "4xi8 4xdouble", .body = (text)}
#define ATOMIC(kind, types) \
    {"atomicrmw " kind, "T i64 : T i64 i8", types, .body = IN_A_WORD("%r = $O ptr %p, $T %a seq_cst")}
#define TAMED_ATOMIC(kind) \
    {"atomicrmw " kind, "T T : T T", "float double", .body = TAMED("a") TAMED("b") \
     "%p = alloca $T\nstore $T %tame_b, ptr %p\n%r = $O ptr %p, $T %tame_a seq_cst\n%s = load $T, ptr %p"}

#define INTEGER_VECTORS "3xi8 4xi64"
#define WORDS "i8 i32 i64"

const Operation structural_operations[] = {
    {"add", "T : T T", "3xi16 2xi128"},
    {"fmul", "T : T T", "4xhalf 3xfloat"},
    {"frem", "T : T T", "2xdouble"},
    {"sitofp", "U : T", "4xi32", .others = "4xhalf 4xdouble"},
    {"fcmp", "4xi1 : T T", "4xfloat", .variants = "olt|uge"},
    {"select", "T : T T i8", "4xi16", .body = PREDICATE "%r = select <4 x i1> %mask, $T %a, $T %b"},
    {"llvm.ctpop", "T : T", "3xi16 4xi32"},
    {"llvm.fshl", "T : T T T", "4xi32"},
    {"llvm.copysign", "T : T T", "3xfloat"},
    {"llvm.floor", "T : T", "2xdouble"},
    {"llvm.uadd.with.overflow", "T 4xi1 : T T", "4xi32"},
    {"icmp", "i1 : T T", "i1", .variants = "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle"},

    {"shufflevector", "T : T T", "4xi16",
     .body = "%r = shufflevector $T %a, $T %b, <4 x i32> <i32 7, i32 0, i32 4, i32 2>"},
    {"insertelement", "T : T E i2", "4xfloat",
     .body = "%i = zext i2 %c to i32\n%r = insertelement $T %a, $E %b, i32 %i"},
    {"extractelement", "E : T i2", "4xfloat",
     .body = "%i = zext i2 %b to i32\n%r = extractelement $T %a, i32 %i"},
    {"llvm.vector.reverse", "T : T", "3xi32"},
    {"llvm.vector.interleave2", "8xi16 : T T", "4xi16"},
    {"llvm.vector.deinterleave2", "4xi16 4xi16 : T", "8xi16"},
    {"llvm.experimental.vector.compress", "T : T 4xi1 T", "4xi32"},
    {"llvm.experimental.cttz.elts", "i32 : T", "8xi1", .variants = "i1 false"},

    REDUCTION("add", INTEGER_VECTORS " 8xi1"),
    REDUCTION("mul", INTEGER_VECTORS),
    REDUCTION("and", INTEGER_VECTORS),
    REDUCTION("or", INTEGER_VECTORS),
    REDUCTION("xor", INTEGER_VECTORS),
    REDUCTION("smax", INTEGER_VECTORS " 8xi1"),
    REDUCTION("smin", INTEGER_VECTORS),
    REDUCTION("umax", INTEGER_VECTORS),
    REDUCTION("umin", INTEGER_VECTORS),
    ORDERED_REDUCTION("fadd"),
    ORDERED_REDUCTION("fmul"),
    TAMED_REDUCTION("fmax"),
    TAMED_REDUCTION("fmin"),
    TAMED_REDUCTION("fmaximum"),
    TAMED_REDUCTION("fminimum"),

    VP_BINARY("add", "4xi8"),
    VP_BINARY("mul", "4xi64"),
    VP_BINARY("smax", "4xi32"),
    VP_BINARY("fsub", "4xfloat"),
    VP_BINARY("fdiv", "4xdouble"),
    VP_UNARY("fneg", "T", "4xfloat", ""),
    VP_UNARY("sext", "4xi64", "4xi8", ""),
    VP_UNARY("fma", "T", "4xfloat", "$T %b, $T %a, "),
    VP_UNARY("icmp", "4xi1", "4xi32", "$T %b, metadata !\"slt\", "),
    VP_UNARY("fcmp", "4xi1", "4xfloat", "$T %b, metadata !\"ule\", "),
    VP_DIVISION("sdiv"),
    VP_DIVISION("urem"),
    {"llvm.vp.merge", "T : T T i8", "4xi32",
     .body = PREDICATE "%r = call $T @$O(<4 x i1> %mask, $T %a, $T %b, i32 %length)"},
    VP_REDUCTION("add", "4xi32"),
    VP_REDUCTION("umin", "4xi8"),
    VP_REDUCTION("fmul", "4xfloat"),

    /* ".old" has the parser upgrade the forms that LLVM 22 changed. */
    ACCESS("llvm.masked.load", IN_MEMORY("%r = call $T @$O.old(ptr %p, i32 1, <4 x i1> %mask, $T %a)")),
    ACCESS("llvm.masked.store", STORED("call void @$O.old($T %a, ptr %p, i32 1, <4 x i1> %mask)")),
    ACCESS("llvm.masked.gather", IN_MEMORY("%r = call $T @$O.old(<4 x ptr> %each, i32 1, <4 x i1> %mask, $T %a)")),
    ACCESS("llvm.masked.scatter", STORED("call void @$O.old($T %a, <4 x ptr> %each, i32 1, <4 x i1> %mask)")),
    ACCESS("llvm.masked.expandload", IN_MEMORY("%r = call $T @$O(ptr %p, <4 x i1> %mask, $T %a)")),
    ACCESS("llvm.masked.compressstore", STORED("call void @$O($T %a, ptr %p, <4 x i1> %mask)")),
    ACCESS("llvm.vp.load", IN_MEMORY("%x = call $T @$O(ptr %p, " MASKED ACTIVE_LANES)),
    ACCESS("llvm.vp.store", STORED("call void @$O($T %a, ptr %p, " MASKED)),
    ACCESS("llvm.vp.gather", IN_MEMORY("%x = call $T @$O(<4 x ptr> %each, " MASKED ACTIVE_LANES)),
    ACCESS("llvm.vp.scatter", STORED("call void @$O($T %a, <4 x ptr> %each, " MASKED)),

    ATOMIC("xchg", WORDS " float"),
    ATOMIC("add", WORDS " i16"),
    ATOMIC("sub", WORDS),
    ATOMIC("and", WORDS),
    ATOMIC("nand", WORDS),
    ATOMIC("or", WORDS),
    ATOMIC("xor", WORDS),
    ATOMIC("max", WORDS),
    ATOMIC("min", WORDS),
    ATOMIC("umax", WORDS),
    ATOMIC("umin", WORDS),
    ATOMIC("uinc_wrap", WORDS),
    ATOMIC("udec_wrap", WORDS),
    ATOMIC("usub_cond", WORDS),
    ATOMIC("usub_sat", WORDS),
    TAMED_ATOMIC("fadd"),
    TAMED_ATOMIC("fsub"),
    TAMED_ATOMIC("fmax"),
    TAMED_ATOMIC("fmin"),
    TAMED_ATOMIC("fmaximum"),
    TAMED_ATOMIC("fminimum"),
    {"cmpxchg", "T i64 : T i64 i8", "i8 i16", .body = IN_A_WORD(
     "%now = load $T, ptr %p\n"
     "%hit = icmp slt i8 %c, 0\n"
     "%guess = select i1 %hit, $T %now, $T 1\n"
     "%pair = cmpxchg ptr %p, $T %guess, $T %a seq_cst seq_cst\n"
     "%old = extractvalue {$T, i1} %pair, 0\n"
     "%stored = extractvalue {$T, i1} %pair, 1\n"
     "%flag = sext i1 %stored to $T\n"
     "%r = xor $T %old, %flag")},
    {0},
};
