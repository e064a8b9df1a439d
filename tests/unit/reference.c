/* What the LangRef says, held against the reference. No LLVM is involved. */
#include "values/reference/reference.h"
#include "values/reference/guide.h"

#include <string.h>

#define UNDEFINED "no claim"
#define REFUSED "refused"
#define LITTLE "e-i64:64"
#define BIG "E-i64:64"
#define NAN_F "0x7FF8000000000000"
#define SIGNALLING_F "0x7FF4000000000000"
#define DENORMAL_F "0x36A0000000000000"
#define STACK "%p = alloca [4 x i64], align 16\n"

typedef struct {
    const char *body;     /* its last instruction gives the result */
    const char *expected; /* as lanes_text() has it */
    const char *rest;     /* of the module */
    const char *attributes;
    const char *layout;
} Fact;

static const Fact facts[] = {
    /* Integers, and their flags. */
    {"add i8 127, 1", "80"},
    {"add nsw i8 127, 1", "?"},
    {"add nuw <2 x i8> <i8 127, i8 -1>, splat (i8 1)", "80 ?"},
    {"sub nuw i256 0, 1", "?"},
    {"mul i129 u0x100000000000000000000000000000001, 3", "100000000000000000000000000000003"},
    {"shl nsw <3 x i16> <i16 -1, i16 1, i16 0>, <i16 15, i16 15, i16 16>", "8000 ? ?"},
    {"ashr exact <2 x i7> <i7 -4, i7 -3>, <i7 1, i7 1>", "7e ?"},
    {"or disjoint <2 x i8> <i8 1, i8 3>, <i8 2, i8 2>", "3 ?"},
    {"trunc nsw <2 x i16> <i16 -1, i16 128> to <2 x i8>", "ff ?"},
    {"zext nneg i8 -1 to i16", "?"},
    {"uitofp nneg i8 -1 to float", "?"},
    {"icmp samesign slt <2 x i8> <i8 -2, i8 -1>, <i8 -1, i8 0>", "1 ?"},
    {"icmp sle i1 true, false", "1"},
    {"sdiv exact i8 7, 2", "?"},
    {"srem i8 -7, 2", "ff"},
    {"srem i8 -128, -1", UNDEFINED},
    {"sdiv i8 poison, -1", UNDEFINED},
    {"udiv i8 poison, 3", "?"},
    {"udiv <2 x i1> <i1 true, i1 true>, <i1 true, i1 false>", UNDEFINED},
    {"call i8 @llvm.abs.i8(i8 -128, i1 true)", "?"},
    {"call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> <i8 0, i8 1>, i1 true)", "? 7"},
    {"call i8 @llvm.ushl.sat.i8(i8 1, i8 8)", "?"},
    {"call i4 @llvm.smul.fix.i4(i4 3, i4 -3, i32 1)", "b|c"},
    {"call i4 @llvm.smul.fix.i4(i4 7, i4 7, i32 0)", UNDEFINED},
    {"call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> <i8 -1, i8 1>, <2 x i8> splat (i8 "
     "1))",
     "0 2 1 0"},
    {"call i8 @llvm.bswap.i8(i8 1)", REFUSED},

    /* Floats as each LLVM prints them. */
    {"fneg <4 x float> <float 1.000000e-01, float f0x4B800000, float -inf, float +snan(0x1)>",
     "bdcccccd cb800000 7f800000 ff800001"},
    {"fneg <3 x half> <half 0xH3C01, half 1.000980e+00, half +qnan>", "bc01 bc01 fe00"},
    {"fneg float 0x7FF4000020000000", "ffa00001"},
    {"fneg fp128 0xL00000000000000013FFF000000000000", "bfff0000000000000000000000000001"},

    {"fdiv float 0.0, 0.0", "nan"},
    {"%n = fdiv float 0.0, 0.0\n%r = fcmp uno float %n, 1.0", "1"},
    {"%n = fdiv float 0.0, 0.0\n%r = bitcast float %n to i32", "?"},
    {"%n = fdiv float 0.0, 0.0\n%r = call float @llvm.copysign.f32(float 1.0, float %n)", "?"},
    {"fadd nnan float " NAN_F ", 1.0", "?"},
    {"fdiv ninf float 1.0, 0.0", "?"},
    {"fsub nsz float 1.0, 1.0", "0|80000000"},
    {"fdiv nsz float 1.0, 0.0", "?"},
    {"fdiv arcp float 1.0, 3.0", "?"},
    {"fdiv float 1.0, 3.0, !fpmath !0", "?", "!0 = !{float 2.5}"},
    {"fadd contract float 1.0, 2.0", "40400000"},
    {"%m = fmul float 3.0, 3.0\n%r = fadd contract float %m, 2.0", "?"},
    {"%m = fmul contract float 3.0, 3.0\n%n = fneg float %m\n%r = fadd float %n, 2.0", "?"},
    {"select nnan i1 true, float 1.0, float " NAN_F, "?"},
    {"call half @llvm.fmuladd.f16(half 0xH3C01, half 0xH3C01, half 0xHBC02)", "10|0"},
    {"call bfloat @llvm.fma.bf16(bfloat 0xR5FC0, bfloat 0xR4107, bfloat 0xR0001)", "614b"},
    {"call float @llvm.minnum.f32(float 0.0, float -0.0)", "0|80000000"},
    {"call float @llvm.minnum.f32(float " NAN_F ", float 1.0)", "3f800000"},
    {"call float @llvm.minnum.f32(float " SIGNALLING_F ", float 1.0)", "?"},
    {"call float @llvm.minimum.f32(float 0.0, float -0.0)", "80000000"},
    {"call float @llvm.exp2.f32(float 0.0)", "3f800000"},
    {"call float @llvm.exp2.f32(float 1.0)", "3ffff000..40001000"},
    {"call float @llvm.powi.f32.i32(float 3.0, i32 5)", "?"},
    {"call float @llvm.ldexp.f32.i128(float 1.0, i128 u0x10000000000000001)", "7f800000"},
    {"call i32 @llvm.lrint.i32.f64(double 1.0e10)", "?"},
    {"fptoui <3 x float> <float -0.5, float 1.0, float 2.0> to <3 x i1>", "0 1 ?"},
    {"fcmp true float " NAN_F ", 1.0", "1"},
    {"fmul float " DENORMAL_F ", 2.0", "2"},
    {"fmul float " DENORMAL_F ", 2.0", "?",
     .attributes = "\"denormal-fp-math\"=\"preserve-sign,preserve-sign\""},
    {"fmul float " DENORMAL_F ", 2.0", "?", .attributes = "denormal_fpenv(preservesign)"},
    {"fadd float 1.0, 2.0", "?", "attributes #0 = { \"unsafe-fp-math\"=\"true\" }", "#0"},
    {"fadd float 1.0, 2.0", REFUSED, .attributes = "\"something-new\""},
    {"call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !\"round.dynamic\", "
     "metadata !\"fpexcept.strict\")",
     "40400000"},
    {"call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !\"round.upward\", "
     "metadata !\"fpexcept.strict\")",
     REFUSED},

    /* Vectors and aggregates. */
    {"select <2 x i1> <i1 true, i1 poison>, <2 x i8> <i8 1, i8 2>, <2 x i8> poison", "1 ?"},
    {"freeze i8 poison", "?"},
    {"shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 undef, i32 0>",
     "4 ? 1"},
    {"insertelement <2 x i8> zeroinitializer, i8 1, i32 2", "? ?"},
    {"insertvalue { i8, [2 x i16] } zeroinitializer, i16 7, 1, 1", "0 0 7"},
    {"bitcast <3 x i16> <i16 1, i16 2, i16 poison> to <2 x i24>", "20001 ?"},
    {"bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 5> to i16", "5321"},
    {"bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 5> to i16", "1235", .layout = BIG},
    {"call <3 x i8> @llvm.vector.splice.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 "
     "-1)",
     "3 4 5"},
    {"call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>)",
     "1 3 2 4"},
    {"call float @llvm.vector.reduce.fadd.v2f32(float 1.0, <2 x float> <float 0x4170000000000000, float "
     "1.0>)",
     "4b800000"},
    {"call <3 x i8> @llvm.vp.udiv.v3i8(<3 x i8> splat (i8 6), <3 x i8> <i8 2, i8 0, i8 0>, <3 x i1> <i1 "
     "true, i1 false, i1 true>, i32 2)",
     "3 ? ?"},
    {"call <2 x i8> @llvm.vp.merge.v2i8(<2 x i1> splat (i1 true), <2 x i8> splat (i8 1), <2 x i8> splat (i8 "
     "2), i32 1)",
     "1 2"},
    {"call i8 @llvm.vp.reduce.add.v2i8(i8 1, <2 x i8> <i8 2, i8 4>, <2 x i1> splat (i1 true), i32 3)",
     UNDEFINED},
    {"add <vscale x 2 x i8> zeroinitializer, zeroinitializer", REFUSED},

    /* Memory. */
    {STACK "%r = load i8, ptr %p", "?"},
    {STACK "store i32 u0x01020304, ptr %p\n%r = load <2 x i16>, ptr %p", "304 102"},
    {STACK "store i32 u0x01020304, ptr %p\n%r = load <2 x i16>, ptr %p", "102 304", .layout = BIG},
    {STACK "store i12 -1, ptr %p\n%r = load i16, ptr %p", "?"},
    {STACK "store i16 -1, ptr %p\n%r = load i12, ptr %p", "?"},
    {STACK "store i64 0, ptr %p\nstore { i8, i16 } { i8 1, i16 2 }, ptr %p\n%r = load <5 x i8>, ptr %p",
     "1 ? 2 0 0"},
    {STACK "%q = getelementptr i8, ptr %p, i32 2\n%r = load i32, ptr %q", UNDEFINED},
    {STACK "%q = getelementptr i64, ptr %p, i32 4\n%r = load i8, ptr %q", UNDEFINED},
    {STACK "store i8 9, ptr %p\n%o = atomicrmw uinc_wrap ptr %p, i8 9 monotonic\n%r = cmpxchg ptr %p, i8 0, "
           "i8 1 monotonic monotonic",
     "0 1"},
    {STACK "store i8 9, ptr %p\n%r = load i8, ptr %p, !range !0", UNDEFINED, "!0 = !{i8 -3, i8 9}"},
    {STACK "call void @llvm.memset.p0.i32(ptr %p, i8 7, i32 3, i1 false)\n%r = load <4 x i8>, ptr %p",
     "7 7 7 ?"},
    {STACK "call void @llvm.masked.compressstore.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, ptr %p, <3 x i1> <i1 "
           "true, i1 false, i1 true>)\n"
           "%r = call <3 x i8> @llvm.masked.load.v3i8.p0(ptr %p, i32 1, <3 x i1> <i1 true, i1 true, i1 "
           "false>, <3 x i8> splat (i8 9))",
     "1 3 9"},
    {"%q = getelementptr %pair, ptr @g, i32 0, i32 1, i32 1\n%r = load i8, ptr %q", "a",
     "%pair = type { i64, [3 x i8] }\n@g = constant %pair { i64 0, [3 x i8] c\"\\00\\0Az\" }"},
    {"load i8, ptr @g", REFUSED, "@g = global i8 1"},

    /* Control flow and calls. */
    {"br label %l\nl:\n%a = phi i8 [ 1, %entry ], [ %b, %l ]\n%b = phi i8 [ 2, %entry ], [ %a, %l ]\n%c = "
     "icmp eq i8 %a, 1\n"
     "br i1 %c, label %l, label %e\ne:\n%r = add i8 %b, 0",
     "1"},
    {"br i1 poison, label %e, label %e\ne:\n%r = add i8 0, 0", UNDEFINED},
    {"br label %l\nl:\nbr label %l\ne:\n%r = add i8 0, 0", UNDEFINED},
    {"call i8 @g(i8 poison)", UNDEFINED, "define i8 @g(i8 noundef %a) {\nret i8 0\n}"},
    {"call i8 @g(i8 5)", UNDEFINED, "define range(i8 0, 5) i8 @g(i8 %a) {\nret i8 %a\n}"},
    {"call i8 @g(float -0.0)", UNDEFINED, "define i8 @g(float nofpclass(nan nzero) %a) {\nret i8 0\n}"},
    {"call i8 @g(i8 1)", REFUSED, "define fastcc i8 @g(i8 %a) {\nret i8 %a\n}"},
    {"call i8 @g(i8 1)", REFUSED, "declare i8 @g(i8)"},
    {"call i8 asm \"\", \"=r\"()", REFUSED},
    {STACK "store i8 1, ptr %p\ncall void @g(ptr byval(i8) %p)\n%r = load i8, ptr %p", "1",
     "define void @g(ptr byval(i8) %p) {\nstore i8 2, ptr %p\nret void\n}"},
    {STACK "call void @g(ptr %p)\n%r = load i8, ptr %p", UNDEFINED,
     "define void @g(ptr %p) memory(argmem: read) {\nstore i8 2, ptr %p\nret void\n}"},
};

static Program *program_for(const Fact *fact)
{
    const char *last = strrchr(fact->body, '\n');
    g_autoptr(Instruction) instruction =
        instruction_new("%r", last ? last + strlen("\n%r = ") : fact->body, NULL);
    const char *type = instruction->type->text;
    g_autofree char *text =
        g_strdup_printf("define %s @f() %s {\nentry:\n%s%s\nret %s %%r\n}\n%s\n", type,
                        fact->attributes ? fact->attributes : "", last ? "" : "%r = ", fact->body, type,
                        fact->rest ? fact->rest : "");
    return program_parse(text);
}

static char *claim_for(const Fact *fact)
{
    g_autoptr(Program) program = program_for(fact);
    const char *reason = NULL;
    Rules rules = {layout_of(fact->layout ? fact->layout : LITTLE), .flat_space = -1};
    g_autoptr(Reference) reference = reference_new(program, PROGRAM_FUNCTION(program, 0), &rules, &reason);
    if (!reference) {
        return g_strdup(REFUSED);
    }
    g_autoptr(Drawing) drawing = reference_drawing(reference, NULL);
    g_autoptr(Trial) trial = reference_run(reference, drawing, 0, NULL);
    const Datum *result = trial ? trial->outputs->pdata[0] : NULL;
    return result ? lanes_text(result->type, result->lanes) : g_strdup(UNDEFINED);
}

static void test_facts(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        g_autofree char *claim = claim_for(&facts[i]);
        if (!g_str_equal(claim, facts[i].expected)) {
            g_test_message("%s\ngives %s, not %s", facts[i].body, claim, facts[i].expected);
            g_test_fail();
        }
    }
}

static void test_layouts(void)
{
    static const struct {
        const char *layout;
        const char *type;
        size_t size, stride;
    } rows[] = {
        {"e", "{ i8, i64 }", 12, 12},
        {"e-i64:64", "{ i8, i64 }", 16, 16},
        {"e-i64:64", "<{ i8, i64 }>", 9, 9},
        {"e-i64:64", "i65", 9, 16},
        {"e", "i24", 3, 4},
        {"e", "<3 x i32>", 12, 16},
        {"e-v128:64:128", "{ i8, <4 x i32> }", 24, 24},
        {"e", "<9 x i1>", 2, 2},
        {"e-p:32:32", "[3 x ptr addrspace(7)]", 12, 12},
        {"e-p3:32:32", "{ ptr addrspace(3), ptr }", 16, 16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_assert_cmpuint(layout_size(layout_of(rows[i].layout), type_of(rows[i].type)), ==, rows[i].size);
        g_assert_cmpuint(layout_stride(layout_of(rows[i].layout), type_of(rows[i].type)), ==, rows[i].stride);
    }
}

/* Those of each attempt, in the order given, as a witness lists them. */
static json_t *inputs_of(const char *text, const json_t *witness, const unsigned *attempts, size_t count)
{
    g_autoptr(Program) program = program_parse(text);
    const char *reason = NULL;
    g_autoptr(Reference) reference =
        reference_new(program, PROGRAM_FUNCTION(program, 0), &(Rules){layout_of(LITTLE)}, &reason);
    g_autoptr(Drawing) drawing = reference_drawing(reference, witness);
    json_t *lists = json_array();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Trial) trial = reference_run(reference, drawing, attempts[i], NULL);
        json_array_append_new(lists, guide_list(trial->inputs));
    }
    return lists;
}

static void test_inputs_repeat(void)
{
    const char *text = "define i64 @f(<2 x float> %a, ptr %p) {\n%r = load i64, ptr %p\nret i64 %r\n}";
    g_autoptr(json_t) lists = inputs_of(text, NULL, (const unsigned[]){7, 3, 7}, 3);
    g_assert_true(json_equal(json_array_get(lists, 0), json_array_get(lists, 2)));
    g_assert_false(json_equal(json_array_get(lists, 0), json_array_get(lists, 1)));
    g_assert_cmpstr(json_get_text(json_array_get(json_array_get(lists, 0), 1), "name"), ==, "%p+0");
}

/* By name, by order, and from another lane. */
static void test_witness_guides(void)
{
    g_autoptr(json_t) witness = json_loads(
        "{\"inputs\": [{\"name\": \"%in+0\", \"type\": \"<2 x i32>\", \"value\": \"12345 6789a\"}],"
        " \"trace\": [{\"name\": \"%v\", \"type\": \"i32\", \"value\": \"abcde\"}]}",
        0, NULL);
    g_autoptr(json_t) lists =
        inputs_of("define i32 @f(i32 %v) {\nret i32 %v\n}", witness, (const unsigned[]){0, 1, 3}, 3);
    static const char *const expected[] = {"abcde", "12345", "6789a"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_assert_cmpstr(json_get_text(json_array_get(json_array_get(lists, i), 0), "value"), ==, expected[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reference/facts", test_facts);
    g_test_add_func("/reference/layouts", test_layouts);
    g_test_add_func("/reference/inputs-repeat", test_inputs_repeat);
    g_test_add_func("/reference/witness-guides", test_witness_guides);
    return g_test_run();
}
