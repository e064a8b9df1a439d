/* Identity and reduction, on the real back ends. */
#include "triage/investigate.h"
#include "generator/generator.h"
#include "triage/batch/batch.h"
#include "triage/reduce/isolate.h"

#include <string.h>

static const Target nvptx = {"nvptx64", "nvptx64-nvidia-cuda", .cpu = "sm_80", .features = "+ptx80"};

static Case *examine(Investigator *investigator, Compiler *compiler, const char *text)
{
    g_autoptr(Program) program = program_parse(text);
    g_autoptr(Outcome) outcome = compiler_compile(compiler, &nvptx, text, 0);
    g_assert_true(kind_is_failure(outcome->kind));
    g_autoptr(Failure) failure = failure_new(&(Request){compiler, nvptx, {1000, 2048}}, program, outcome);
    g_assert_true(isolate_culprit(failure, NULL));
    g_autoptr(json_t) json =
        case_to_json(investigate(investigator, &failure->request, failure->program, failure->outcome).one);
    return case_from_json(json);
}

static char *unary(const char *name, const char *type)
{
    return g_strdup_printf(
        "define void @k(ptr %%p) {\n  %%x = load %s, ptr %%p\n  %%y = fadd %s %%x, %%x\n"
        "  %%z = call %s @%s(%s %%y)\n  store %s %%z, ptr %%p\n  ret void\n}\ndeclare %s @%s(%s)\n",
        type, type, type, name, type, type, type, name, type);
}

static void test_identity(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(Investigator) investigator = investigator_new(compiler, (ReduceOptions){0});
    const char *calls[][2] = {
        {"llvm.sin.f16", "half"}, {"llvm.sin.v4f32", "<4 x float>"}, {"llvm.cos.f32", "float"}};
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *text = unary(calls[i][0], calls[i][1]);
        Case *one = examine(investigator, compiler, text);
        g_ptr_array_add(cases, one);
        g_assert_cmpstr(one->types, ==, calls[i][1]);
        g_assert_cmpuint(one->size, ==, 2);
        g_assert_cmpint(one->verdict, ==, VERDICT_GAP);
    }
    Case **found = (Case **)cases->pdata;
    g_assert_cmpstr(found[0]->title, ==, "[NVPTX] Cannot select llvm.sin.f16");
    g_assert_cmpstr(found[0]->id, ==, found[1]->id);
    g_assert_cmpstr(found[0]->id, !=, found[2]->id);

    g_autoptr(Case) sum = examine(
        investigator, compiler, "define fp128 @f(fp128 %a) {\n  %b = fadd fp128 %a, %a\n  ret fp128 %b\n}\n");
    g_autoptr(Case) product = examine(
        investigator, compiler, "define fp128 @f(fp128 %a) {\n  %b = fmul fp128 %a, %a\n  ret fp128 %b\n}\n");
    g_assert_cmpstr(sum->message, ==, product->message);
    g_assert_cmpstr(sum->id, !=, product->id);
}

/* Without isolation, so that the passes do all the work. */
static void test_reducer_properties(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    compiler_set_default_limits(compiler, (Limits){1000, 2048});
    g_autoptr(Catalogue) catalogue = catalogue_load(compiler, &nvptx, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (unsigned reduced = 0; reduced < 12;) {
        g_autoptr(Program) program = generator_program(&(Generator){catalogue, random}, 25);
        g_autofree char *text = program_text(program);
        g_autoptr(Outcome) outcome = compiler_compile(compiler, &nvptx, text, 0);
        if (!kind_is_failure(outcome->kind) || kind_is_crash(outcome->kind)) {
            continue;
        }
        g_autoptr(Failure) failure = failure_new(&(Request){compiler, nvptx, {1000, 2048}}, program, outcome);
        reduce(failure, (ReduceOptions){0});
        g_autofree char *small = program_text(failure->program);
        g_test_message("%s", small);
        g_autoptr(Outcome) again = compiler_compile(compiler, &nvptx, small, COMPILE_FRESH);
        g_assert_true(outcome_same(again, outcome));
        g_assert_cmpuint(program_instruction_count(failure->program), <=, 5);
        static const char *const banned[] = {"undef", "poison", " null"};
        for (size_t i = 0; i < G_N_ELEMENTS(banned); i++) {
            g_assert_true(!strstr(small, banned[i]) || strstr(text, banned[i]));
        }
        reduced++;
    }
}

/* LLVM 15 makes a scalar of the product, and the verifier objects to whatever uses it. */
static void test_broken_user(void)
{
    static const char text[] =
        "define <1 x i1> @f(<1 x i16> %a, <1 x i16> %b) {\n  %v = mul <1 x i16> %a, %b\n"
        "  %w = icmp slt <1 x i16> %b, %v\n  ret <1 x i1> %w\n}\n";
    const Target target = {"amdgcn", "amdgcn"};
    g_autoptr(Compiler) compiler = compiler_open("15", NULL);
    g_autoptr(Program) program = program_parse(text);
    g_autoptr(Outcome) outcome = compiler_compile(compiler, &target, text, 0);
    g_autoptr(Failure) failure = failure_new(&(Request){compiler, target, {1000, 2048}}, program, outcome);
    g_autoptr(Steering) steering = steering_new(NULL);
    g_assert_false(isolate_culprit(failure, NULL));
    g_assert_true(isolate_culprit(failure, steering));
    g_assert_cmpstr(failure_lone_instruction(failure)->operation, ==, "mul");
}

static bool count_hang(const BatchResult *result, void *count)
{
    *(unsigned *)count += result->failure && result->failure->kind == KIND_HANG;
    return true;
}

static void test_batch_of_hangs(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    while (programs->len < 4) {
        g_ptr_array_add(
            programs,
            program_parse("define i1 @f(i1 %a, i1 %b) {\n"
                          "  %v = call i1 @llvm.smul.fix.sat.i1(i1 %a, i1 %b, i32 0)\n  ret i1 %v\n}\n"
                          "declare i1 @llvm.smul.fix.sat.i1(i1, i1, i32)\n"));
    }
    for (guint limit = 0; limit <= 2; limit += 2) {
        unsigned count = 0;
        batch_compile(&(BatchPlan){{compiler, nvptx, {100, 2048}}, 1, count_hang, &count, .max_hangs = limit},
                      programs);
        g_assert_cmpuint(count, ==, limit ? limit : programs->len);
    }
}

/* A failure that a fresh child does not repeat is kept, and marked. */
static void test_flaky(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(Investigator) investigator = investigator_new(compiler, (ReduceOptions){0});
    g_autoptr(Program) program =
        program_parse("define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n");
    g_autoptr(Outcome) once = outcome_new(KIND_SIGNAL, "SIGSEGV");
    const Case *one =
        investigate(investigator, &(Request){compiler, nvptx, COMPILER_DEFAULT_LIMITS}, program, once).one;
    g_assert_true(one->is_flaky);
    g_assert_cmpint(one->verdict, ==, VERDICT_NONE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/identity", test_identity);
    g_test_add_func("/reducer", test_reducer_properties);
    g_test_add_func("/broken-user", test_broken_user);
    g_test_add_func("/hangs", test_batch_of_hangs);
    g_test_add_func("/flaky", test_flaky);
    return g_test_run();
}
