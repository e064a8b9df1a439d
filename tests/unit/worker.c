/* Every way for a job to end is caught, and the compiler goes on afterwards. */
#include "codegen/compiler.h"
#include "generator/generator.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void crash_job(Job *job)
{
    (void)job;
    raise(SIGSEGV);
}

/* No stack can be unwound from there. */
static void jump_job(Job *job)
{
    void (*volatile nowhere)(Job *) = (JobFunction)(uintptr_t)(job->input_size + 8);
    nowhere(job);
}

static void exit_job(Job *job)
{
    (void)job;
    exit(3);
}

static void spin_job(Job *job)
{
    for (volatile size_t turns = job->input_size;; turns++) {
    }
}

static void grow_job(Job *job)
{
    for (;;) {
        g_string_set_size(job->output, job->output->len + (1 << 20));
        memset(job->output->str + job->output->len - (1 << 20), 1, 1 << 20);
    }
}

/* It returns, and the worker falls over what it has left. */
static void damage_job(Job *job)
{
    job->output->str = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    job->output->len = 64;
}

static void vanish_job(Job *job)
{
    (void)job;
    raise(SIGKILL);
}

static void pid_job(Job *job)
{
    json_object_set_new(job->result, "pid", json_integer(getpid()));
}

static gint64 worker_pid(Compiler *compiler, CompileFlags flags)
{
    g_autoptr(Outcome) outcome = compiler_run(compiler, NULL, pid_job, NULL, NULL, flags);
    g_assert_cmpint(outcome->kind, ==, KIND_OK);
    return json_get_integer(outcome->result, "pid");
}

static void test_endings(void)
{
    static const struct {
        JobFunction job;
        Limits limits;
        FailureKind kind;
    } endings[] = {
        {crash_job, {5000, 2048}, KIND_SIGNAL},   {damage_job, {5000, 2048}, KIND_SIGNAL},
        {vanish_job, {5000, 2048}, KIND_INVALID}, {exit_job, {5000, 2048}, KIND_FATAL},
        {spin_job, {100, 2048}, KIND_HANG},       {grow_job, {60000, 400}, KIND_OUT_OF_MEMORY},
        {jump_job, {5000, 2048}, KIND_SIGNAL},
    };
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        gint64 before = worker_pid(compiler, 0);
        g_autoptr(Outcome) outcome =
            request_run(&(Request){compiler, .limits = endings[i].limits}, endings[i].job, NULL, NULL);
        g_assert_cmpstr(kind_name(outcome->kind), ==, kind_name(endings[i].kind));
        g_assert_cmpint(worker_pid(compiler, 0), !=, before);
    }
}

static void test_worker_lives_on(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    Target target = {.triple = "msp430"};
    gint64 pid = worker_pid(compiler, 0);
    g_autoptr(Outcome) failing =
        compiler_compile(compiler, &target, "define void @f() {\nfence seq_cst\nret void\n}", 0);
    g_autoptr(Outcome) invalid = compiler_compile(compiler, &target, "define void @f() {\nret i32 0\n}", 0);
    g_autoptr(Outcome) fine =
        compiler_compile(compiler, &target, "define void @f() {\nret void\n}", COMPILE_ASSEMBLY);
    g_assert_cmpint(failing->kind, ==, KIND_CANNOT_SELECT);
    g_assert_cmpstr(failing->function, ==, "@f");
    g_assert_cmpint(invalid->kind, ==, KIND_INVALID);
    g_assert_nonnull(strstr(outcome_text(fine), "\tret"));
    g_assert_cmpint(worker_pid(compiler, 0), ==, pid);
    g_assert_cmpint(worker_pid(compiler, COMPILE_FRESH), !=, pid);
}

/* After failures in the middle of a function, on the same target. */
static void test_used_as_fresh(void)
{
    static const Target targets[] = {{.triple = "nvptx64-nvidia-cuda", .cpu = "sm_80"},
                                     {.triple = "amdgcn-amd-amdhsa", .cpu = "gfx90a"},
                                     {.triple = "spirv64-unknown-unknown"}};
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const Target *target = targets; target < targets + G_N_ELEMENTS(targets); target++) {
        g_autoptr(Catalogue) catalogue = catalogue_load(compiler, target, NULL);
        unsigned compared = 0;
        for (unsigned round = 0; compared < 6; round++) {
            g_assert_cmpuint(round, <, 200);
            g_autoptr(Program) program = generator_program(&(Generator){catalogue, random}, 4);
            g_autofree char *text = program_text(program);
            g_autoptr(Outcome) failing =
                compiler_compile(compiler, target,
                                 "define fp128 @f(fp128 %a) {\n%r = call fp128 @llvm.exp10.f128(fp128 "
                                 "%a)\n%s = atomicrmw uinc_wrap ptr null, i128 1 seq_cst\nret fp128 %r\n}",
                                 0);
            g_autoptr(Outcome) used = compiler_compile(compiler, target, text, COMPILE_ASSEMBLY);
            g_autoptr(Outcome) fresh =
                compiler_compile(compiler, target, text, COMPILE_ASSEMBLY | COMPILE_FRESH);
            g_assert_true(kind_is_failure(failing->kind) && !kind_is_crash(failing->kind));
            if (fresh->kind == KIND_OK) {
                g_assert_cmpstr(outcome_text(used), ==, outcome_text(fresh));
                compared++;
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/endings", test_endings);
    g_test_add_func("/lives-on", test_worker_lives_on);
    g_test_add_func("/used-as-fresh", test_used_as_fresh);
    return g_test_run();
}
