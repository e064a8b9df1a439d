/* Reading real compiler logs. */
#include "codegen/outcome.h"

static const struct {
    const char *name;
    const char *log;
    FailureKind kind;
    const char *signature;
    const char *pass;
} logs[] = {
    {"node",
     "LLVM ERROR: Cannot select: 0x55d0c8a1b2c0: f64 = fpow # D:1 0x55d0c8a1b100, 0x55d0c8a1b170\nIn "
     "function: test\n"
     "Stack dump:\n0.\tProgram arguments: llc\n1.\tRunning pass 'CallGraph Pass Manager' on module "
     "'<stdin>'.\n"
     "2.\tRunning pass 'AMDGPU DAG->DAG Pattern Instruction Selection' on function '@test'\n",
     KIND_CANNOT_SELECT, "Cannot select: fpow", "AMDGPU DAG->DAG Pattern Instruction Selection"},
    {"debug-ids", "LLVM ERROR: Cannot select: t7: f32 = fsin nnan t2\n", KIND_CANNOT_SELECT,
     "Cannot select: fsin", ""},
    {"truncating-store",
     "LLVM ERROR: Cannot select: t9: ch = store<(store (s64) into %ir.out, align 2, addrspace 1), trunc to "
     "v4bf16> t0, t2\n",
     KIND_CANNOT_SELECT, "Cannot select: truncstore", ""},
    {"intrinsic", "LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32\n", KIND_CANNOT_SELECT,
     "Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32", ""},
    {"global-isel",
     "LLVM ERROR: cannot select: %12:sreg_64_xexec(s1) = G_PHI %11:vcc(s1), %bb.1 (in function: test)\n",
     KIND_CANNOT_SELECT, "cannot select: G_PHI", ""},
    {"legalizer",
     "LLVM ERROR: unable to legalize instruction: %6:id(s32) = G_ATOMICRMW_UINC_WRAP %0:pid(p1), %1:iid (in "
     "function: f)\n",
     KIND_LEGALIZE, "unable to legalize instruction: G_ATOMICRMW_UINC_WRAP", ""},
    {"first-error-counts",
     "error: no libcall available for fexp\nLLVM ERROR: Cannot select: t5: ch = NVPTXISD::CALL t4\n",
     KIND_NO_LIBCALL, "no libcall available for fexp", ""},
    {"routine", "LLVM ERROR: Undefined external symbol \"__multf3\"\n", KIND_NO_LIBCALL,
     "Undefined external symbol", ""},
    {"diagnostic",
     "error: <unknown>:0:0: in function kernel void (ptr addrspace(1), i32): unsupported dynamic alloca\n\n",
     KIND_DIAGNOSTIC, "unsupported dynamic alloca", ""},
    {"assertion", "llc: APInt.h:12: bool f(): Assertion `Ok && \"Cannot select: \"' failed.\n",
     KIND_ASSERTION, "Assertion `Ok && \"Cannot select: \"' failed.", ""},
    {"silent", "Stack dump:\n1.\tRunning pass 'IRTranslator' on function '@f'\n", KIND_SIGNAL, "IRTranslator",
     "IRTranslator"},
};

static void test_logs(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_test_message("%s", logs[i].name);
        g_autoptr(Outcome) outcome = outcome_from_log(logs[i].log, KIND_SIGNAL, "SIGSEGV");
        g_assert_cmpstr(kind_name(outcome->kind), ==, kind_name(logs[i].kind));
        g_assert_cmpstr(outcome->signature, ==, logs[i].signature);
        g_assert_cmpstr(outcome->pass, ==, logs[i].pass);
    }
}

static void test_addresses_are_numbered(void)
{
    g_autoptr(Outcome) outcome = outcome_from_log(logs[0].log, KIND_SIGNAL, "SIGABRT");
    g_assert_cmpstr(outcome->message, ==, "Cannot select: t1: f64 = fpow # D:1 t2, t3");
    g_assert_cmpstr(outcome->function, ==, "@test");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/logs", test_logs);
    g_test_add_func("/addresses", test_addresses_are_numbered);
    return g_test_run();
}
