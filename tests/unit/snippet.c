/* Snippets from end to end: slicing, bundling, and telling which one reached a feature or failed. */
#include "generator/mutate/bundle.h"
#include "triage/batch/bundled.h"

#include <string.h>

static const Target nvptx = {"nvptx64", "nvptx64-nvidia-cuda", .cpu = "sm_80", .features = "+ptx80"};
static const Target amdgcn = {"amdgcn", "amdgcn-amd-amdhsa", .cpu = "gfx90a"};

static void test_slice(void)
{
    g_autoptr(Program) program = program_parse("define i32 @g(i32 inreg %x, i32 %y, float %z) {\n"
                                               "entry:\n"
                                               "  %slot = alloca i32, addrspace(5)\n"
                                               "  %unrelated = fneg float %z\n"
                                               "  %a = shl i32 %x, 3\n"
                                               "  br label %next\n"
                                               "next:\n"
                                               "  %p = phi i32 [ %y, %entry ]\n"
                                               "  %b = add i32 %a, %p\n"
                                               "  store i32 %b, ptr addrspace(5) %slot\n"
                                               "  ret i32 %b\n"
                                               "}\n");
    const Backend *backend = target_backend(&amdgcn);
    g_autoptr(Program) slice = snippet_slice(program, 0, 5, backend);
    g_autofree char *text = program_text(slice);
    g_assert_cmpstr(text, ==,
                    "define void @f(i32 %p, i32 inreg %x, ptr addrspace(1) %a0) {\n"
                    "  %a = shl i32 %x, 3\n"
                    "  %b = add i32 %a, %p\n"
                    "  store volatile i32 %b, ptr addrspace(1) %a0\n"
                    "  ret void\n"
                    "}\n");
    g_assert_true(snippet_is(slice));
    g_assert_false(snippet_is(program));
    g_assert_cmpstr(snippet_root(slice)->name, ==, "%b");
    /* The branch, the phi, the store to the stack, and one past the end. */
    static const guint unfit[] = {3, 4, 6, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(unfit); i++) {
        g_assert_null(snippet_slice(program, 0, unfit[i], backend));
    }
}

static Program *unary(const char *operation, const char *type)
{
    g_autofree char *text = g_strdup_printf(
        "define %s @f(%s %%x) {\n  %%y = fadd %s %%x, 1.0\n  %%z = call %s @%s(%s %%y)\n  ret %s %%z\n}\n"
        "declare %s @%s(%s)\n",
        type, type, type, type, operation, type, type, type, operation, type);
    return program_parse(text);
}

static void test_bundle(void)
{
    g_autoptr(Program) first = unary("llvm.fabs.f32", "float");
    g_autoptr(Program) kernel =
        program_parse("define ptx_kernel void @f() {\n  fence seq_cst\n  ret void\n}\n");
    g_autoptr(Bundle) bundle = bundle_new(target_backend(&nvptx), false);
    g_assert_true(bundle_add(bundle, first));
    g_assert_false(bundle_add(bundle, kernel));
    g_assert_true(bundle_add(bundle, first));
    g_autofree char *text = program_text(bundle->program);
    g_assert_cmpstr(text, ==,
                    "define void @f(float %a0, ptr addrspace(1) %a1, float %a2, ptr addrspace(1) %a3) {\n"
                    "  %v0 = fadd float %a0, 1.0\n"
                    "  %v1 = call float @llvm.fabs.f32(float %v0)\n"
                    "  store volatile float %v1, ptr addrspace(1) %a1\n"
                    "  %v3 = fadd float %a2, 1.0\n"
                    "  %v4 = call float @llvm.fabs.f32(float %v3)\n"
                    "  store volatile float %v4, ptr addrspace(1) %a3\n"
                    "  ret void\n"
                    "}\n\n"
                    "declare float @llvm.fabs.f32(float)\n");
    g_assert_cmpuint(g_array_index(bundle->origins, Origin, 4).member, ==, 1);
    g_assert_cmpuint(g_array_index(bundle->origins, Origin, 4).index, ==, 1);
}

typedef struct {
    guint results;
    FailureKind kind;
    guint hits_of_call; /* that name the second instruction */
} Tally;

static bool count_result(const BatchResult *result, void *context)
{
    Tally *tally = (Tally *)context + result->index;
    tally->results++;
    tally->kind = result->failure ? result->failure->kind : KIND_OK;
    for (guint i = 0; !result->failure && i < result->hits->len; i++) {
        const CoverageHit *hit = &g_array_index(result->hits, CoverageHit, i);
        tally->hits_of_call += hit->function == 0 && hit->line == 2;
    }
    return true;
}

/* Whatever the plan expects, each program gets the one result that it has alone. */
static void test_bulk(gconstpointer data)
{
    const Target *target = data;
    static const char *const calls[][2] = {
        {"llvm.floor.f32", "float"}, {"llvm.floor.f32", "float"}, {NULL} /* no snippet */,
        {"llvm.ceil.f32", "float"},  {"llvm.exp.f64", "double"},  {"llvm.trunc.f64", "double"},
    };
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_ptr_array_add(programs, calls[i][1] ? unary(calls[i][0], calls[i][1])
                                              : program_parse("define void @f() {\n  ret void\n}\n"));
    }
    for (int is_risky = 0; is_risky <= 1; is_risky++) {
        Tally tallies[G_N_ELEMENTS(calls)] = {0};
        bundled_compile(
            &(BundledPlan){
                {{compiler, *target, COMPILER_DEFAULT_LIMITS, COMPILE_COVERAGE}, 8, count_result, tallies},
                is_risky},
            programs);
        for (guint i = 0; i < programs->len; i++) {
            g_autofree char *text = program_text(programs->pdata[i]);
            g_autoptr(Outcome) alone = compiler_compile(compiler, target, text, 0);
            g_assert_cmpuint(tallies[i].results, ==, 1);
            g_assert_cmpint(tallies[i].kind, ==, alone->kind);
        }
        g_assert_true(kind_is_failure(tallies[4].kind));
    }
}

/* In a bundle, only a snippet whose operation is new to it is credited, and at that very instruction. */
static void test_marks(gconstpointer version)
{
    static const char *const operations[] = {"llvm.floor.f32", "llvm.ceil.f32", "llvm.floor.f32",
                                             "llvm.trunc.f32"};
    g_autoptr(Compiler) compiler = compiler_open(version, NULL);
    Target target = {"nvptx64", "nvptx64-nvidia-cuda", .cpu = "sm_80"};
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        g_ptr_array_add(programs, unary(operations[i], "float"));
    }
    Tally tallies[G_N_ELEMENTS(operations)] = {0};
    bundled_compile(
        &(BundledPlan){
            {{compiler, target, COMPILER_DEFAULT_LIMITS, COMPILE_COVERAGE}, 8, count_result, tallies}},
        programs);
    g_assert_cmpuint(tallies[1].hits_of_call, >, 0);
    g_assert_cmpuint(tallies[3].hits_of_call, >, 0);
    g_assert_true((tallies[0].hits_of_call > 0) != (tallies[2].hits_of_call > 0));
}

/* An error does not hide which functions were compiled before it. */
static void test_progress(gconstpointer version)
{
    g_autoptr(Compiler) compiler = compiler_open(version, NULL);
    g_autoptr(Outcome) outcome = compiler_compile(
        compiler, &(Target){"nvptx64", "nvptx64-nvidia-cuda"},
        "define void @before() {\n  ret void\n}\n"
        "define float @failing(float %x) {\n  %y = call float @llvm.sin.f32(float %x)\n  ret float %y\n}\n"
        "define void @after() {\n  ret void\n}\n"
        "declare float @llvm.sin.f32(float)\n",
        COMPILE_PROGRESS);
    g_autofree char *progress = json_dumps(outcome->progress, JSON_COMPACT);
    g_assert_cmpint(outcome->kind, ==, KIND_CANNOT_SELECT);
    g_assert_cmpstr(progress, ==, "[\"before\"]");
}

int main(int argc, char **argv)
{
    static const char *const versions[] = {"15", "16", "19", "22"};
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/slice", test_slice);
    g_test_add_func("/bundle", test_bundle);
    g_test_add_data_func("/bulk/nvptx64", &nvptx, test_bulk);
    g_test_add_data_func("/bulk/amdgcn", &amdgcn, test_bulk);
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *marks = g_strconcat("/marks/", versions[i], NULL);
        g_autofree char *progress = g_strconcat("/progress/", versions[i], NULL);
        g_test_add_data_func(marks, versions[i], test_marks);
        g_test_add_data_func(progress, versions[i], test_progress);
    }
    return g_test_run();
}
