/* The executor for CPU targets, with the real LLVM, linker and qemu. */
#include "base/text.h"
#include "values/execute/executor.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 2 * EXECUTOR_ALIGNMENT,
    BLOCK_COUNT = 3
};

typedef struct {
    const char *code;   /* gives the i64 %r from the i32 %x, which counts the calls from 1 */
    const char *others; /* the rest of its module */
    guint64 results[BLOCK_COUNT];
    guint finished;
    RunEnd end;
    const char *reason;
    bool may_be_refused; /* as an illegal instruction */
} Function;

#define GIVES(...) {__VA_ARGS__}, BLOCK_COUNT, RUN_FINISHED
#define SKIPPED(reason) {0}, 0, RUN_SKIPPED, reason
#define SOUND {"%y = mul i32 %x, 7\n%r = zext i32 %y to i64", "", GIVES(7, 14, 21)}

static Compiler *compiler;

static Executor *find(const char *flags, GError **error)
{
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    Target target = {0};
    g_assert_true(target_apply_arguments(&target, words, NULL) && target_settle(&target));
    Request request = compiler_request(compiler, &target);
    return executor_find(&request, error);
}

static GBytes *compile(const Executor *executor, const char *name, const Function *function)
{
    g_autofree char *text = g_strdup_printf("define void @%s(ptr %%a, ptr %%b) {\n"
                                            "%%byte = load i8, ptr %%a\n%%x = zext i8 %%byte to i32\n%s\n"
                                            "store i64 %%r, ptr %%b\nret void\n}\n%s",
                                            name, function->code, function->others);
    g_autoptr(GBytes) module = g_bytes_new(text, strlen(text));
    g_autoptr(Outcome) outcome = request_compile(&executor->request, module);
    g_assert_cmpstr(outcome->message, ==, "");
    return g_bytes_ref(outcome->output);
}

static void check_routine(const Routine *routine, const Function *function, bool is_big_endian)
{
    if (function->may_be_refused && routine->reason &&
        g_str_has_prefix(routine->reason, "illegal instruction")) {
        g_assert_cmpint(routine->end, ==, RUN_SKIPPED);
        return;
    }
    g_assert_cmpstr(routine->reason, ==, function->reason);
    g_assert_cmpint(routine->end, ==, function->end);
    g_assert_cmpuint(routine->finished, ==, function->finished);
    for (gsize i = 0; i < routine->finished; i++) {
        guint64 result = 0;
        memcpy(&result, routine->blocks + i * BLOCK_SIZE + EXECUTOR_ALIGNMENT, sizeof result);
        g_assert_cmphex(is_big_endian ? GUINT64_FROM_BE(result) : GUINT64_FROM_LE(result), ==,
                        function->results[i]);
    }
}

/* In one batch. */
static void check(const char *flags, const Function *functions, guint count)
{
    g_test_message("%s", flags);
    g_autoptr(GError) error = NULL;
    Executor *executor = find(flags, &error);
    g_assert_no_error(error);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    g_autofree guint8 *blocks = g_malloc0_n((gsize)count * BLOCK_COUNT, BLOCK_SIZE);
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("routine%u", i);
        g_ptr_array_add(pieces, compile(executor, name, &functions[i]));
        Routine routine = {text_intern(name),  i,           BLOCK_SIZE,
                           EXECUTOR_ALIGNMENT, BLOCK_COUNT, blocks + (gsize)i * BLOCK_COUNT * BLOCK_SIZE};
        for (gsize call = 0; call < BLOCK_COUNT; call++) {
            routine.blocks[call * BLOCK_SIZE] = call + 1;
        }
        g_array_append_val(routines, routine);
    }
    executor->run(executor, pieces, routines, &error);
    g_assert_no_error(error);
    for (guint i = 0; i < count; i++) {
        check_routine(&g_array_index(routines, Routine, i), &functions[i],
                      text_matches(flags, "=(?:mips|ppc|ppc64|s390x|sparcv9)-"));
    }
}

static void test_targets(void)
{
    static const char *const targets[] = {
        "-mtriple=x86_64-linux-gnu -O0",
        "-mtriple=i686-linux-gnu -relocation-model=pic",
        "-mtriple=aarch64 -mattr=+sve2 -global-isel",
        "-mtriple=thumbv7-linux-gnueabihf",
        "-mtriple=riscv32",
        "-mtriple=mips-linux-gnu -mcpu=mips32r5 -mattr=+msa,+fp64",
        "-mtriple=mipsel",
        "-mtriple=mips64el-linux-gnuabi64 -relocation-model=pic",
        "-mtriple=ppc64-linux-gnu -mcpu=pwr7",
        "-mtriple=s390x-linux-gnu -mcpu=z13",
        "-mtriple=loongarch64 -mattr=+d,-lsx",
        "-mtriple=hexagon -mcpu=hexagonv60",
        "-mtriple=sparcv9-linux-gnu",
    };
    static const Function functions[] = {
        {"%y = load volatile i32, ptr @g\n%z = sub i32 %x, %y\n%r = sext i32 %z to i64", "@g = global i32 2",
         GIVES(-1, 0, 1)},
        /* 1/3, 2/3 and 1, through routines whose convention differs between these targets. */
        {"%y = uitofp i32 %x to float\n%z = fptrunc float %y to half\n%q = fdiv half %z, 3.0\n"
         "%bits = bitcast half %q to i16\n%r = zext i16 %bits to i64",
         "", GIVES(0x3555, 0x3955, 0x3c00)},
        /* MIPS builds the zero from halves, which takes the right mode of the FPU. */
        {"%is_early = icmp ult i32 %x, 3\n%y = uitofp i1 %is_early to double\n%z = sitofp i32 %x to double\n"
         "%product = fmul double %y, %z\n%r = bitcast double %product to i64",
         "", GIVES(0x3ff0000000000000, 0x4000000000000000, 0)},
        {"%y = sitofp i32 %x to double\n%z = frem double 7.5, %y\n%r = bitcast double %z to i64", "",
         GIVES(0x3fe0000000000000, 0x3ff8000000000000, 0x3ff8000000000000)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        check(targets[i], functions, G_N_ELEMENTS(functions));
    }
}

static void test_runtime(void)
{
    static const Function functions[] = {
        {"%y = zext i32 %x to i64\n%r = srem i64 -1000000000001, %y", "", GIVES(0, -1, -2)},
        /* The sum is just above a tie, which a second rounding would take for one. */
        {"%y = uitofp i32 %x to double\n%tiny = fmul double %y, 0x0010000000000000\n"
         "%z = call double @llvm.fma.f64(double 0x3FF0000000000003, double 1.5, double %tiny)\n"
         "%r = bitcast double %z to i64",
         "", GIVES(0x3ff8000000000005, 0x3ff8000000000005, 0x3ff8000000000005)},
        {"%y = uitofp i32 %x to fp128\n%z = fcmp ult fp128 %y, 0xL00000000000000004000000000000000\n"
         "%r = zext i1 %z to i64",
         "", GIVES(1, 0, 0)},
        {"%y = or i32 %x, -256\n%z = trunc i32 %y to i16\n%nan = bitcast i16 %z to half\n"
         "%wide = fpext half %nan to float\n%bits = bitcast float %wide to i32\n%r = zext i32 %bits to i64",
         "", GIVES(0xffe02000, 0xffe04000, 0xffe06000)},
        {"store i64 u0x0807060504030201, ptr %b\n%to = getelementptr i8, ptr %b, i32 1\n"
         "call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %b, i32 %x, i1 0)\n"
         "call void @llvm.memset.p0.i32(ptr %b, i8 9, i32 %x, i1 0)\n%r = load i64, ptr %b",
         "", GIVES(0x0807060504030109, 0x0807060504020909, 0x0807060503090909)},
        {"store i64 2, ptr %b\n%y = zext i32 %x to i64\n%old = atomicrmw umax ptr %b, i64 %y seq_cst\n"
         "%r = atomicrmw add ptr %b, i64 1 seq_cst",
         "", GIVES(2, 2, 3)},
        {"store i64 1, ptr %b\n%y = zext i32 %x to i64\n"
         "%old = atomicrmw xchg ptr %b, i64 2 seq_cst, align 1\n"
         "%both = cmpxchg ptr %b, i64 %y, i64 9 seq_cst seq_cst, align 1\n"
         "%new = load atomic i64, ptr %b seq_cst, align 1\n%r = add i64 %old, %new\n"
         "store atomic i64 %r, ptr %a seq_cst, align 1",
         "", GIVES(3, 10, 3)},
        {"%r = call i64 @elsewhere()", "declare i64 @elsewhere()", SKIPPED("needs elsewhere")},
        SOUND,
    };
    check("-mtriple=riscv32", functions, G_N_ELEMENTS(functions));
    check("-mtriple=thumbv6m-none-eabi", functions, G_N_ELEMENTS(functions));
}

/* Some versions of qemu would get these wrong. */
static void test_errata(void)
{
    static const Function conversion = {
        "%y = uitofp i32 %x to double\n%z = insertelement <2 x double> splat (double 0x7FF8000000000000), "
        "double %y, i32 1\n"
        "store volatile <2 x double> %z, ptr %b\n%v = load volatile <2 x double>, ptr %b\n"
        "%w = fptosi <2 x double> %v to <2 x i64>\nstore volatile <2 x i64> %w, ptr %a\n"
        "%lane = getelementptr i64, ptr %a, i32 1\n%r = load volatile i64, ptr %lane",
        "", GIVES(1, 2, 3), .may_be_refused = true};
    check("-mtriple=ppc64-linux-gnu -mcpu=pwr7", &conversion, 1);
    static const Function selection = {
        "%v = load <8 x i8>, ptr %a\n%w = call <8 x i8> @llvm.ushl.sat.v8i8(<8 x i8> %v, <8 x i8> %v)\n"
        "%r = bitcast <8 x i8> %w to i64",
        "", GIVES(0x0200000000000000, 0x0800000000000000, 0x1800000000000000)};
    check("-mtriple=s390x-linux-gnu -mcpu=z13", &selection, 1);
}

#define ON_SECOND_CALL(code)                                                                                 \
    "%is_second = icmp eq i32 %x, 2\nbr i1 %is_second, label %fail, label %done\n"                           \
    "fail:\n" code "\nbr label %done\ndone:\n%r = zext i32 %x to i64"

static void test_endings(void)
{
    static const char *const targets[] = {"-mtriple=x86_64-linux-gnu -O0", "-mtriple=riscv32"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        RunEnd fault = find(targets[i], NULL)->is_emulator ? RUN_SKIPPED : RUN_TRAPPED;
        const Function functions[] = {
            {ON_SECOND_CALL("store volatile i8 0, ptr inttoptr (i32 8 to ptr)"),
             "",
             {1},
             1,
             fault,
             "segmentation fault"},
            SOUND,
            {ON_SECOND_CALL("br label %spin\nspin:\nbr label %spin\nnever:"),
             "",
             {1},
             1,
             RUN_SKIPPED,
             "does not end"},
            {ON_SECOND_CALL("call void @llvm.trap()"),
             "",
             {1},
             1,
             RUN_SKIPPED,
             "illegal instruction; a newer CPU or qemu may have it"},
            {"%r = load i64, ptr @huge", "@huge = global [400000000 x i8] zeroinitializer",
             SKIPPED("does not link")},
            SOUND,
        };
        check(targets[i], functions, G_N_ELEMENTS(functions));
    }
}

/* These could fault, for want of what a C library sets up or another file defines. */
static void test_foreign_data(void)
{
    static const Function functions[] = {
        {"%r = load i64, ptr @own", "@own = thread_local global i64 5", SKIPPED("has thread-local data")},
        {"store i32 %x, ptr @outside\n%r = zext i32 %x to i64", "@outside = external global i32",
         SKIPPED("needs outside")},
        {"%r = call i64 @guarded()", "define i64 @guarded() sspreq {\nret i64 4\n}", GIVES(4, 4, 4)},
        SOUND,
    };
    check("-mtriple=x86_64-linux-gnu -O0", functions, G_N_ELEMENTS(functions));
}

static void test_system_calls(void)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_autofree char *global =
        g_strdup_printf("@path = constant [%zu x i8] c\"%s\\00\"", strlen(path) + 1, path);
    const Function on_host[] = {
        {"%r = call i64 asm sideeffect \"syscall\", \"={ax},0,{di},~{cx},~{r11}\"(i64 87, ptr @path)", global,
         SKIPPED("makes a system call")},
        SOUND,
    };
    if (!find("-mtriple=x86_64-linux-gnu -O0", NULL)->is_emulator) {
        check("-mtriple=x86_64-linux-gnu -O0", on_host, G_N_ELEMENTS(on_host));
    }
#define RISCV_CALL(number, first, second, third)                                                             \
    "%y = call i32 asm sideeffect \"ecall\", \"={x10},{x17},0,{x11},{x12}\"(i32 " number ", i32 " first      \
    ", ptr " second ", i32 " third ")\n%failed = icmp slt i32 %y, 0\n%r = zext i1 %failed to i64"
    g_autofree char *local = g_strdup_printf("@path = internal %s", strstr(global, "constant"));
    const Function emulated[] = {
        {RISCV_CALL("35", "-100", "@path", "0"), local, GIVES(1, 1, 1)},              /* unlinkat */
        {RISCV_CALL("56", "-100", "@path", "0"), local, GIVES(1, 1, 1)},              /* openat, to read */
        {RISCV_CALL("198", "1", "inttoptr (i32 1 to ptr)", "0"), "", GIVES(1, 1, 1)}, /* socket */
        {RISCV_CALL("64", "3", "%a", "5"), "", SKIPPED("upsets the driver")}, /* write, to the results */
        SOUND,
    };
    check("-mtriple=riscv32", emulated, G_N_ELEMENTS(emulated));
    g_assert_cmpint(g_unlink(path), ==, 0);
}

static void test_obstacles(void)
{
    g_assert_false(executor_exists(&(Target){.triple = "arm64-apple-macosx"}));
    g_assert_false(executor_exists(&(Target){.triple = "x86_64-pc-windows-msvc"}));
    static const char *const misread[] = {"-mtriple=riscv64 -mattr=+zdinx",
                                          "-mtriple=mipsel -mcpu=mips32r6 -mattr=+msa"};
    for (size_t i = 0; i < G_N_ELEMENTS(misread); i++) {
        g_autoptr(GError) clash = NULL;
        g_assert_null(find(misread[i], &clash));
        g_assert_nonnull(strstr(clash->message, "it has no CPU with these features"));
    }

    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nonexistent", TRUE);
    g_autoptr(GError) absence = NULL;
    g_assert_null(find("-mtriple=ppc64le", &absence));
    g_assert_cmpstr(absence->message, ==, "qemu-ppc64le is not on PATH; install Debian's package qemu-user");
    g_setenv("PATH", path, TRUE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    compiler = compiler_open("22", NULL);
    g_assert_nonnull(compiler);
    g_test_add_func("/targets", test_targets);
    g_test_add_func("/runtime", test_runtime);
    g_test_add_func("/errata", test_errata);
    g_test_add_func("/endings", test_endings);
    g_test_add_func("/foreign-data", test_foreign_data);
    g_test_add_func("/system-calls", test_system_calls);
    g_test_add_func("/obstacles", test_obstacles);
    int status = g_test_run();
    compiler_free(compiler);
    return status;
}
