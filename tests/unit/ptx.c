/* The PTX interpreter: values worked out from the ISA manual, what it declines, and LLVM's own output. */
#include "values/ptx/machine.h"
#include "values/ptx/parse.h"

#include <string.h>

typedef struct {
    const char *code; /* leaves its result in %p0, %h0, %r0 or %d0 */
    guint64 result;
} Case;

/* Of two blocks, the second's result counts, so that what a call leaves behind would show. */
static Routine run_code(const char *code, guint64 *result)
{
    g_autofree char *text = g_strconcat(
        ".version 8.8\n.target sm_100a\n.address_size 64\n"
        ".extern .func outside();\n.extern .global .u32 elsewhere;\n"
        ".global .align 4 .b8 table[8] = {1, 2, 254, 255, 5};\n"
        ".const .align 8 .f64 constant = 0d3FF8000000000000;\n"
        ".global .u64 pointers[2] = {generic(table), generic(table)+4};\n"
        ".func (.param .b32 out) twice(.param .b32 in) { .reg .b32 %r<1>;\n"
        "    ld.param.b32 %r0, [in]; add.s32 %r0, %r0, %r0; st.param.b32 [out+0], %r0; ret; }\n"
        ".func endless() { call.uni endless, (); ret; }\n"
        ".visible .entry f(.param .u64 .ptr .global .align 1 a, .param .u64 b) .maxntid 1, 1, 1 {\n"
        ".reg .pred %p<3>; .reg .b16 %h<3>; .reg .b32 %r<3>; .reg .b64 %d<3>, %a; .reg .b128 %q<2>;\n"
        ".local .align 8 .b8 depot[16]; .shared .u32 common; // a comment; with a semicolon\n"
        "ld.param.u64 %a, [a]; mov.pred %p0, 0; mov.b16 %h0, 0; mov.b32 %r0, 0; mov.b64 %d0, 0;\n",
        code,
        ";\n@%p0 or.b64 %d0, %d0, 1; cvt.u64.u16 %d1, %h0; or.b64 %d0, %d0, %d1;\n"
        "cvt.u64.u32 %d1, %r0; or.b64 %d0, %d0, %d1; ld.param.u64 %a, [b]; st.u64 [%a], %d0; ret; }",
        NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(PtxModule) module = ptx_parse(bytes);
    g_autoptr(PtxMachine) machine = ptx_machine_new(module);
    guint8 blocks[2][256] = {0};
    Routine routine = {"f", .block_size = 256, .second = 128, .block_count = 2, .blocks = blocks[0]};
    ptx_machine_run(machine, &routine);
    memcpy(result, &blocks[1][128], sizeof *result);
    routine.blocks = NULL;
    return routine;
}

static const Case integers[] = {
    {"add.s16 %h0, 32767, 1", 0x8000},
    {"add.sat.s32 %r0, 2147483647, 1", 0x7fffffff},
    {"sub.sat.s32 %r0, -2147483648, 1", 0x80000000},
    {"add.s16x2 %r0, 0x0001ffff, 0x00010001", 0x00020000},
    {"mul.hi.s64 %d0, -2, 3", G_MAXUINT64},
    {"mul.hi.u64 %d0, -1, -1", G_MAXUINT64 - 1},
    {"mul.wide.s16 %r0, -1, 32768", 0x8000}, /* the number is cut to 16 bits */
    {"mul.wide.u16 %r0, -1, -1", 0xfffe0001},
    {"mad.wide.s32 %d0, -2, 3, 0x100000000", 0xfffffffa},
    {"mad.lo.s32 %r0, 65536, 65537, 1", 0x10001},
    {"div.s32 %r0, -7, 2", 0xfffffffd},
    {"rem.s16 %h0, -7, 2", 0xffff},
    {"div.u16 %h0, -7, 2", 0x7ffc},
    {"div.s64 %d1, 0x8000000000000000, -1; rem.u32 %r1, 1, 0; mov.b32 %r0, 3", 3},
    {"abs.s16 %h0, -32768", 0x8000},
    {"neg.s32 %r0, 1", 0xffffffff},
    {"min.u32 %r0, -1, 1", 1},
    {"max.s16x2 %r0, 0xffff0002, 0x0001fffe", 0x00010002},
    {"min.relu.s32 %r0, -5, 7", 0},
    {"sad.s32 %r0, -1, 2, 10", 13},
    {"dp4a.s32.u32 %r0, 0x01ff0002, 0x80800003, 1", 7},
    {"dp2a.hi.u32.s32 %r0, 0x00020003, 0xff040000, 0", 10},
    {"add.cc.u64 %d1, -1, 1; addc.cc.u64 %d1, -1, 0; addc.u64 %d0, 2, 3", 6},
    {"sub.cc.s32 %r1, 0, 1; subc.cc.s32 %r1, 0, -1; subc.s32 %r0, 5, 1", 3},
    {"mad.lo.cc.u32 %r1, -1, 1, 1; madc.hi.u32 %r0, -1, 4, 0", 4},
    {0},
};

static const Case bits[] = {
    {"shl.b16 %h0, 1, 16", 0},
    {"shl.b32 %r0, 1, 257", 0},
    {"shr.s32 %r0, -4, 99", 0xffffffff},
    {"shr.u64 %d0, -1, 64", 0},
    {"shr.b16 %h0, 0x8000, 15", 1},
    {"shf.l.wrap.b32 %r0, 0x80000000, 1, 33", 3},
    {"shf.l.clamp.b32 %r0, 7, 9, 33", 7},
    {"shf.r.clamp.b32 %r0, 7, 9, 33", 9},
    {"shf.r.wrap.b32 %r0, 7, 9, 32", 7},
    {"bfe.s32 %r0, 0x00000a00, 8, 4", 0xfffffffa},
    {"bfe.s32 %r0, 0x80000000, 28, 8", 0xfffffff8},
    {"bfe.u64 %d0, -1, 60, 8", 15},
    {"bfe.s32 %r0, -1, 4, 256", 0},
    {"bfi.b32 %r0, 0xab, 0x11111111, 28, 8", 0xb1111111},
    {"szext.wrap.s32 %r0, 0x80, 40", 0xffffff80},
    {"szext.clamp.u32 %r0, -1, 40", 0xffffffff},
    {"bmsk.clamp.b32 %r0, 4, 40", 0xfffffff0},
    {"prmt.b32 %r0, 0x44338211, 0x88776655, 0x7910U", 0x88ff8211},
    {"prmt.b32.f4e %r0, 0x44332211, 0x88776655, 1", 0x55443322},
    {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
    {"clz.b64 %r0, 0", 64},
    {"popc.b64 %r0, -2", 63},
    {"bfind.s32 %r0, -2", 0},
    {"bfind.shiftamt.u32 %r0, 0", 0xffffffff},
    {"brev.b32 %r0, 6", 0x60000000},
    {"not.pred %p0, %p0", 1},
    {"mov.b32 %r0, {1, 2}", 0x00020001},
    {"{ .reg .b16 %h0; mov.b32 {%h0, %h1}, 0x00070005; } mov.b64 %d0, {%h1, 0, 0, %h0}", 7},
    {"mov.b128 %q0, {1, 2}; mov.b128 %q1, %q0; mov.b128 {_, %d0}, %q1", 2},
    {"mov.b32 %r0, %r2", 0xa5a5a5a5},
    {0},
};

static const Case floats[] = {
    {"add.rp.f32 %r0, 0f3F800000, 0f00000001", 0x3f800001},
    {"add.rz.f32 %r0, 0f7F7FFFFF, 0f7F7FFFFF", 0x7f7fffff},
    {"sub.rm.f64 %d0, 0d3FF0000000000000, 0d3FF0000000000000", 0x8000000000000000},
    {"add.ftz.f32 %r0, 0f80000001, 0f80000001", 0x80000000},
    {"mul.rn.ftz.f32 %r0, 0f00800000, 0f3F000000", 0},
    {"mul.rn.f32 %r0, 0f00800000, 0f3F000000", 0x00400000},
    {"mul.f32 %r0, 0f7F800000, 0f00000000", 0x7fffffff},
    {"add.sat.f32 %r0, 0f3F800000, 0f3F800000", 0x3f800000},
    {"add.sat.f32 %r0, 0f7FC00000, 0f3F800000", 0},
    {"add.rn.f64 %d0, 0d7FF0000000000001, 0d0000000000000000", 0x7ff8000000000001},
    {"div.rm.f32 %r0, 0f3F800000, 0f40400000", 0x3eaaaaaa},
    {"rcp.rn.f64 %d0, 0d4008000000000000", 0x3fd5555555555555},
    {"sqrt.rp.f32 %r0, 0f40000000", 0x3fb504f4},
    {"mov.b32 %r1, 0x3c017bff; add.rn.f16x2 %r0, %r1, %r1", 0x40017c00},
    {"mov.b64 %d1, {0f3F800000, 0f40000000}; mul.rn.f32x2 %d0, %d1, %d1", 0x408000003f800000},
    /* 1.5 * (1 + 2^-7) is a tie, which an addend too small for a double must still break. */
    {"mov.b16 %h0, 0x3fc0; mov.b16 %h1, 0x3f81; mov.b16 %h2, 0x8001; fma.rn.bf16 %h0, %h0, %h1, %h2", 0x3fc1},
    {"mov.b16 %h1, 0xbc00; fma.rn.relu.f16 %h0, %h1, %h0, %h1", 0},
    {"mov.b16 %h1, 0x3c00; sub.rn.f32.f16 %r0, %h1, 0f40000000", 0xbf800000},
    {"min.f32 %r0, 0f00000000, 0f80000000", 0x80000000},
    {"max.f32 %r0, 0f80000000, 0f00000000", 0},
    {"max.f32 %r0, 0f7FC00000, 0fBF800000", 0xbf800000},
    {"max.NaN.f32 %r0, 0f3F800000, 0f7FC00000", 0x7fffffff},
    {"min.f32 %r0, 0f40000000, 0f7FC00000, 0f3F800000", 0x3f800000},
    {"neg.f32 %r0, 0f7F800001", 0xff800001},
    {"abs.ftz.f32 %r0, 0f80000001", 0},
    {"copysign.f32 %r0, 0f80000000, 0f3F800000", 0xbf800000},
    {0},
};

static const Case conversions[] = {
    {"mov.b32 %r1, 0x180; cvt.s32.s8 %r0, %r1", 0xffffff80},
    {"cvt.s8.s32 %h0, 0x180", 0xff80},
    {"cvt.u8.s32 %h0, -1", 0xff},
    {"cvt.u64.s16 %d0, -1", G_MAXUINT64},
    {"cvt.sat.u16.s32 %h0, -1", 0},
    {"cvt.rn.f32.u64 %r0, 0x8000008000000001", 0x5f000001},
    {"cvt.rz.f16.s32 %h0, -70000", 0xfbff},
    {"cvt.rni.s32.f32 %r0, 0f40200000", 2},
    {"cvt.rmi.s32.f32 %r0, 0f80000001", 0xffffffff},
    {"cvt.rmi.ftz.s32.f32 %r0, 0f80000001", 0},
    {"cvt.rzi.u32.f32 %r0, 0fBF800000", 0},
    {"cvt.rzi.s16.f32 %h0, 0f7F800000", 0x7fff},
    {"cvt.rzi.u64.f64 %d0, 0d43F0000000000000", G_MAXUINT64},
    {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
    {"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000", 0x80000000},
    {"cvt.rzi.u64.f32 %d0, 0f7FC00000", 0x8000000000000000},
    {"cvt.rpi.f32.f32 %r0, 0fBF000000", 0x80000000},
    {"cvt.rn.f16.f64 %h0, 0d3FF0020000000001", 0x3c01},
    {"cvt.rn.bf16.f32 %h0, 0fFFC00000", 0x7fff},
    {"cvt.rn.ftz.f16.f32 %h0, 0f33800000", 1},
    {"cvt.ftz.f64.f32 %d0, 0f00000001", 0},
    {"cvt.rn.bf16x2.f32 %r0, 0f3F800000, 0f40000000", 0x3f804000},
    {0},
};

static const Case choices[] = {
    {"setp.lt.s16 %p0, 0x8000, 0", 1},
    {"setp.hs.u32 %p0, -1, 0", 1},
    {"setp.ne.f32 %p0, 0f7FC00000, 0f00000000", 0},
    {"setp.neu.f32 %p0, 0f7FC00000, 0f00000000", 1},
    {"setp.eq.ftz.f32 %p0, 0f00000001, 0f80000000", 1},
    {"setp.eq.and.b32 %p1|%p0, 1, 2, !%p0", 1},
    {"mov.b32 %r1, 0x7e003c00; setp.nan.f16x2 %p1|%p0, %r1, %r1; @%p1 trap", 1},
    {"set.gt.f32.s32 %r0, 1, -1", 0x3f800000},
    {"mov.b32 %r1, 0x7e003c00; set.eq.u32.f16x2 %r0, %r1, %r1", 0xffff},
    {"selp.s32 %r0, 1, -1, %p0", 0xffffffff},
    {"slct.u32.f32 %r0, 1, 2, 0f80000000", 1},
    {"testp.normal.f32 %p0, 0f00000000", 1},
    {"testp.finite.f64 %p0, 0d7FF0000000000000", 0},
    {"again: add.s32 %r0, %r0, 2; setp.ge.u32 %p1, %r0, 9; @!%p1 bra again", 10},
    {"list: .branchtargets one, two; brx.idx 1, list; one: trap; two: mov.b32 %r0, 2", 2},
    {"{ .param .b32 x; .param .b32 y; st.param.b32 [x], 21; call.uni (y), twice, (x); ld.param.b32 %r0, [y]; "
     "}",
     42},
    {".param .b32 x; st.param.b32 [x], 2; mov.u64 %d1, twice;"
     "shape : .callprototype (.param .b32 _) _ (.param .b32 _); call (x), %d1, (x), shape; ld.param.u8 %r0, "
     "[x]",
     4},
    {0},
};

static const Case memory[] = {
    {"ld.global.s8 %h0, [table+2]", 0xfffe},
    {"ld.global.nc.b16 %d0, [table+2]", 0xfffe},
    {"ld.global.u64 %d1, [pointers+8]; ld.u32 %r0, [%d1]", 5},
    {"ld.const.f64 %d0, [constant]", 0x3ff8000000000000},
    {"st.v4.u8 [%a+8], {1, 2, 3, 0x104}; add.s64 %d1, %a, 12; ld.volatile.v2.u16 {_, %h0}, [%d1+-4]", 0x0403},
    {"ld.local.u32 %r0, [depot]; mov.u64 %d1, depot; cvta.local.u64 %d1, %d1; st.u32 [%d1], 0", 0xa5a5a5a5},
    {"atom.global.add.u32 %r0, [table+4], 1", 5},
    {"red.global.min.s32 [table], 0; fence.sc.sys; ld.u32 %r0, [table]", 0xfffe0201},
    {"atom.cas.b32 %r1, [%a], 1, 7; atom.acq_rel.sys.cas.b32 %r1, [%a], 0, 9; atom.exch.b32 %r0, [%a], 0", 9},
    {"atom.dec.u32 %r1, [%a], 3; atom.inc.u32 %r0, [%a], 3; ld.u16 %h0, [%a]", 3},
    {"atom.add.f32 %r1, [%a], 0f00000001; ld.u32 %r0, [%a]", 0},
    {"st.shared.u32 [common], 1; atom.shared.add.f32 %r1, [common], 0f00000001; ld.u32 %r0, [common]", 2},
    {"stacksave.u64 %d2; alloca.u64 %d1, 3, 64; st.local.u8 [%d1+2], 1; stackrestore.u64 %d2;"
     "and.b64 %d0, %d1, 63",
     0},
    {"@%p0 sin.approx.f32 %r0, %r0; mov.b32 %r0, 1", 1},
    {0},
};

static void test_values(gconstpointer cases)
{
    for (const Case *one = cases; one->code; one++) {
        guint64 result = 0;
        Routine routine = run_code(one->code, &result);
        if (routine.end != RUN_FINISHED || routine.finished != 2 || result != one->result) {
            g_test_fail_printf("%s: got %" G_GINT64_MODIFIER "x (%s)", one->code, result,
                               routine.reason ? routine.reason : "finished");
        }
    }
}

static void test_stops(void)
{
    static const struct {
        const char *code;
        RunEnd end;
        const char *reason;
    } cases[] = {
        {"sin.approx.f32 %r0, %r0", RUN_SKIPPED, "unknown instruction sin.approx.f32"},
        {"div.full.f32 %r0, %r0, %r0", RUN_SKIPPED, "unknown instruction div.full.f32"},
        {"min.xorsign.abs.f32 %r0, %r0, %r0", RUN_SKIPPED, "unknown instruction min.xorsign.abs.f32"},
        {"add.s32 %r0, %r0, %h0", RUN_SKIPPED, "unknown operands of add.s32"},
        {"add.f32 %r0, %r0, 1", RUN_SKIPPED, "unknown operands of add.f32"},
        {"mov.u32 %r0, %tid.x", RUN_SKIPPED, "special register"},
        {"ld.global.u32 %r0, [elsewhere]", RUN_SKIPPED, "outside or unknown symbol"},
        {"call.uni outside, ()", RUN_SKIPPED, "call to an outside function"},
        {"call.uni twice, ()", RUN_SKIPPED, "call with other parameters"},
        {".param .b8 x[1]; st.param.b8 [x+1], 0", RUN_SKIPPED, "access beyond a parameter"},
        {"bra nowhere", RUN_SKIPPED, "unknown declaration or label"},
        {"again: bra again", RUN_SKIPPED, "step limit"},
        {"call.uni endless, ()", RUN_SKIPPED, "stack limit"},
        {"alloca.u64 %d0, -1", RUN_SKIPPED, "stack limit"},
        {"add.cc.u32 %r0, 1, 1; subc.u32 %r0, 1, 1", RUN_SKIPPED, "carry from outside its chain"},
        {"list: .branchtargets list; brx.idx 1, list", RUN_SKIPPED, "brx.idx beyond its list"},
        {"ld.shared.u32 %r0, [%a]", RUN_SKIPPED, "access to another state space"},
        {"atom.add.u32 %r0, [depot], 1", RUN_SKIPPED, "atomic access to local memory"},
        {"ld.local.u32 %r0, [depot+4096]", RUN_SKIPPED, "access out of bounds"},
        {"st.u8 [%a+256], 0", RUN_TRAPPED, "access out of bounds"},
        {"ld.u8 %r0, [%a+-1]", RUN_TRAPPED, "access out of bounds"},
        {"ld.v2.u32 {%r0, %r1}, [%a+4]", RUN_TRAPPED, "misaligned access"},
        {"trap", RUN_TRAPPED, "trap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        guint64 result = 0;
        Routine routine = run_code(cases[i].code, &result);
        g_assert_cmpstr(routine.reason, ==, cases[i].reason);
        g_assert_cmpint(routine.end, ==, cases[i].end);
        g_assert_cmpuint(routine.finished, ==, 0);
    }
}

static const char program[] = "@primes = internal constant [4 x i16] [i16 2, i16 3, i16 5, i16 7]\n"
                              "define internal i128 @cube(i128 %x) noinline {\n"
                              "  %square = mul i128 %x, %x\n"
                              "  %cube = mul i128 %square, %x\n"
                              "  ret i128 %cube\n"
                              "}\n"
                              "define void @f(ptr %in, ptr %out) {\n"
                              "  %slot = alloca i128\n"
                              "  %x = load i64, ptr %in\n"
                              "  %index = and i64 %x, 3\n"
                              "  %place = getelementptr i16, ptr @primes, i64 %index\n"
                              "  %prime = load i16, ptr %place\n"
                              "  %wide = sext i64 %x to i128\n"
                              "  %cube = call i128 @cube(i128 %wide)\n"
                              "  store volatile i128 %cube, ptr %slot\n"
                              "  %kept = load volatile i128, ptr %slot\n"
                              "  %addend = zext i16 %prime to i128\n"
                              "  %sum = add i128 %kept, %addend\n"
                              "  store i128 %sum, ptr %out\n"
                              "  ret void\n"
                              "}\n";

static void check_compiled(Compiler *compiler, const Target *target)
{
    g_autoptr(GError) error = NULL;
    Request request = compiler_request(compiler, target);
    Executor *executor = executor_find(&request, &error);
    g_assert_no_error(error);
    g_autoptr(GBytes) module = g_bytes_new_static(program, strlen(program));
    g_autoptr(Outcome) outcome = request_compile(&executor->request, module);
    g_assert_cmpint(outcome->kind, ==, KIND_OK);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_ptr_array_add(pieces, outcome->output);
    __int128 blocks[2][16] = {{0x123456789a}, {-0x7654321}};
    Routine routine = {"f", .block_size = 256, .second = 128, .block_count = 2, .blocks = (guint8 *)blocks};
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof routine);
    g_array_append_val(routines, routine);
    g_assert_true(executor->run(executor, pieces, routines, &error));
    g_assert_cmpstr(g_array_index(routines, Routine, 0).reason, ==, NULL);
    for (size_t i = 0; i < 2; i++) {
        __int128 x = blocks[i][0];
        g_assert_true(blocks[i][8] == x * x * x + (i ? 7 : 5));
    }
}

static void test_compiled(void)
{
    static const char *const versions[] = {"15", "22"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Compiler) compiler = compiler_open(versions[i], &error);
        g_assert_no_error(error);
        check_compiled(compiler, &(Target){.triple = "nvptx64-nvidia-cuda", .cpu = "sm_80", .level = "2"});
        check_compiled(compiler, &(Target){.triple = "nvptx-nvidia-cuda", .cpu = "sm_52", .level = "0"});
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/ptx/integers", integers, test_values);
    g_test_add_data_func("/ptx/bits", bits, test_values);
    g_test_add_data_func("/ptx/floats", floats, test_values);
    g_test_add_data_func("/ptx/conversions", conversions, test_values);
    g_test_add_data_func("/ptx/choices", choices, test_values);
    g_test_add_data_func("/ptx/memory", memory, test_values);
    g_test_add_func("/ptx/stops", test_stops);
    g_test_add_func("/ptx/compiled", test_compiled);
    return g_test_run();
}
