/* The values oracle both ways, with the real LLVM: right code passes, and wrong code is caught. */
#include "values/compare.h"

#include "base/text.h"

#include <string.h>

#define PTX "-mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx75"

enum {
    INPUTS = 64,
    THOROUGH_INPUTS = 4096,
};

static Request request_for(Compiler *compiler, const char *flags)
{
    Target target = {0};
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    g_assert_true(target_apply_arguments(&target, words, NULL) && target_settle(&target));
    return compiler_request(compiler, &target);
}

static Outcome *compare(const Request *request, const char *text, const char *substitute,
                        const json_t *witness, unsigned inputs)
{
    g_autoptr(Program) program = program_parse(text);
    g_autoptr(Program) other = substitute ? program_parse(substitute) : NULL;
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_array_append_vals(subjects, &(Subject){program, other, witness}, 1);
    g_autoptr(GPtrArray) outcomes = compare_subjects(request, subjects, inputs);
    return g_ptr_array_steal_index(outcomes, 0);
}

static const struct {
    const char *text;
    const char *right, *wrong; /* a part of it, and the fault that is planted there */
    const char *signature;
} faults[] = {
    {"define signext i7 @f(i7 signext %a, i7 zeroext %b) {\n%r = ashr i7 %a, %b\nret i7 %r\n}", "ashr",
     "lshr", WRONG_RESULT},
    {"define i1 @f(i64 %a) {\n%r = icmp ult i64 %a, 123456789\nret i1 %r\n}", "ult", "ule", WRONG_RESULT},
    {"%pair = type { i8, <2 x float> }\ndefine %pair @f(%pair %a) {\n%x = extractvalue %pair %a, 1\n"
     "%y = fsub <2 x float> zeroinitializer, %x\n%r = insertvalue %pair %a, <2 x float> %y, 1\nret %pair "
     "%r\n}",
     "fsub <2 x float> zeroinitializer,", "fneg <2 x float>", WRONG_RESULT},
    {"define float @f(float %a) {\n%i = bitcast float %a to i32\n%x = xor i32 %i, 0\n%y = bitcast i32 %x to "
     "float\nret float %y\n}",
     "%x = xor i32 %i, 0",
     "%n = fcmp uno float %a, %a\n%b = select i1 %n, i32 8388608, i32 0\n%s = shl i32 %b, 8\n%x = xor i32 "
     "%i, %s",
     WRONG_NAN},
    {"define void @f(ptr %in, ptr %out) {\n%a = load i16, ptr %in\nstore i16 %a, ptr %out\nret void\n}",
     "store i16 %a", "%w = zext i16 %a to i32\nstore i32 %w", WRONG_STORE},
    {"define void @f(ptr %in, ptr %out) {\n%p = getelementptr i8, ptr %in, i64 0\n%a = load i8, ptr "
     "%p\nstore i8 %a, ptr %out\nret void\n}",
     "i64 0", "i64 99999999999", WRONG_TRAP},
    {"@table = private constant [2 x i16] [i16 5, i16 9]\n"
     "define internal i16 @g(ptr byval(i32) align 4 %p) #0 {\n%a = load i32, ptr %p, !range !0\n%i = and i32 "
     "%a, 1\n"
     "%q = getelementptr i16, ptr @table, i32 %i\n%r = load i16, ptr %q, !tbaa !1\nret i16 %r\n}\n"
     "define ptx_kernel void @f(ptr addrspace(1) %out, i32 %a) {\n%p = alloca i32\nstore i32 %a, ptr %p\n"
     "%r = call i16 @g(ptr byval(i32) align 4 %p)\nstore i16 %r, ptr addrspace(1) %out\nret void\n}\n"
     "attributes #0 = { nounwind }\n!0 = !{i32 0, i32 100}\n!1 = !{!2, !2, i64 0}\n!2 = !{!\"short\", !3, "
     "i64 0}\n!3 = !{!\"root\"}",
     "i16 9", "i16 8", WRONG_RESULT},
};

static void test_planted_faults(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    Request request = request_for(compiler, PTX);
    g_assert_null(compare_find_obstacle(&request));
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(Outcome) right = compare(&request, faults[i].text, NULL, NULL, INPUTS);
        g_assert_cmpstr(right->message, ==, "");
        g_assert_cmpint(json_get_integer(right->result, "tried"), ==, 1);

        g_autoptr(GString) planted = g_string_new(faults[i].text);
        g_assert_cmpuint(g_string_replace(planted, faults[i].right, faults[i].wrong, 0), ==, 1);
        g_autoptr(Outcome) wrong = compare(&request, faults[i].text, planted->str, NULL, 4 * INPUTS);
        g_assert_cmpstr(wrong->signature, ==, faults[i].signature);
        g_assert_cmpstr(wrong->function, ==, "@f");
        g_assert_cmpstr(wrong->oracle, ==, ORACLE_VALUES);

        /* As it is stored, a witness is enough to show the fault again. */
        json_object_del(wrong->witness, "trace");
        g_autoptr(Outcome) again = compare(&request, faults[i].text, planted->str, wrong->witness, 1);
        g_assert_cmpstr(again->signature, ==, faults[i].signature);
    }
}

/* The operands that went wrong are no input of the function, and none that would be drawn. */
static void test_trace_guides(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    Request request = request_for(compiler, PTX);
    const char *whole = "define i1 @f(i8 %a) {\n%w = zext i8 %a to i64\n%m = mul i64 %w, 987654321\n%n = xor "
                        "i64 %m, 55555555555\n"
                        "%r = icmp eq i64 %m, %n\nret i1 %r\n}";
    const char *lifted = "define i1 @f(i64 %x, i64 %y) {\n%r = icmp eq i64 %x, %y\nret i1 %r\n}";
    const char *fault =
        "%d = xor i64 \\1, \\2\n%e = icmp eq i64 %d, 0\n%h = icmp eq i64 %d, 55555555555\n%r = or i1 %e, %h";
    g_autofree char *whole_fault = text_replace(whole, "%r = icmp eq i64 (%\\w), (%\\w)", fault);
    g_autofree char *lifted_fault = text_replace(lifted, "%r = icmp eq i64 (%\\w), (%\\w)", fault);
    g_autoptr(Outcome) first = compare(&request, whole, whole_fault, NULL, INPUTS);
    g_autoptr(Outcome) guided = compare(&request, lifted, lifted_fault, first->witness, 1);
    g_assert_cmpstr(guided->message, ==, "computes 1 where 0 is expected, for i64 0, i64 cef5e80e3 (in hex)");
    g_assert_cmpstr(first->message, ==, "computes 1 where 0 is expected, for i8 0 (in hex)");
}

/* Neighbours in a module share names, and one that fails takes no other with it. */
static void test_batch(void)
{
    static const struct {
        const char *text;
        FailureKind kind;
        const char *message;
    } rows[] = {
        {"define i32 @f(i32 %a) #0 {\n%r = add i32 %a, 1\nret i32 %r\n}\nattributes #0 = { nounwind }",
         KIND_OK, ""},
        {"define float @own(float %a) {\n%r = call float @llvm.sin.f32(float %a)\nret float %r\n}\ndeclare "
         "float @llvm.sin.f32(float)",
         KIND_CANNOT_SELECT, "Cannot select"},
        {"define i1 @f(double %a) #0 {\n%r = fptoui double %a to i1\nret i1 %r\n}\nattributes #0 = { cold }",
         KIND_WRONG_CODE, "computes"},
        {"define i32 @f(i32 %a) {\n%r = add i32 %r, %a\nret i32 %a\n}", KIND_INVALID, ""},
        {"define void @f() {\ncall void asm \"exit;\", \"\"()\nret void\n}", KIND_INVALID, "inline assembly"},
        {"define void @f() {\ncall void @exit()\nret void\n}\ndeclare void @exit()", KIND_INVALID,
         "to the outside"},
        {"define void @f() prefix i32 1 {\nret void\n}", KIND_INVALID, "prefix"},
        {"define i32 @f(i32 %a) {\n%r = udiv i32 %a, 0\nret i32 %r\n}", KIND_INVALID, "no claim"},
        {"define i32 @f(ptr addrspace(3) %p) {\nret i32 0\n}", KIND_INVALID, "cannot supply"},
        {"define i32 @f(i32 %a) {\n%r = mul i32 %a, 3\nret i32 %r\n}", KIND_OK, ""},
    };
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    Request request = request_for(compiler, PTX);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_ptr_array_add(programs, program_parse(rows[i].text));
        g_array_append_vals(subjects, &(Subject){programs->pdata[i]}, 1);
    }
    g_autoptr(GPtrArray) outcomes = compare_subjects(&request, subjects, INPUTS);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Outcome *outcome = outcomes->pdata[i];
        if (outcome->kind != rows[i].kind || !strstr(outcome->message, rows[i].message)) {
            g_test_fail_printf("row %zu: %s: %s", i, kind_name(outcome->kind), outcome->message);
        }
    }
    g_assert_cmpstr(((const Outcome *)outcomes->pdata[1])->function, ==, "@own");
}

/* On x87, a float that is merely returned has its signalling NaN made quiet. */
static void test_control(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    Request request = request_for(compiler, "-mtriple=i686-linux-gnu -mattr=+sse2");
    if (compare_find_obstacle(&request)) {
        g_test_skip(compare_find_obstacle(&request));
        return;
    }
    g_autoptr(Outcome) outcome = compare(&request,
                                         "define float @f(i32 %a) {\n%n = or i32 %a, u0x7F800001\n%r = "
                                         "bitcast i32 %n to float\nret float %r\n}",
                                         NULL, NULL, INPUTS);
    g_assert_cmpstr(outcome->message, ==, "even a function that only hands on such arguments goes wrong");
}

static void test_flags(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    const char *text = "define float @f(float %a, float %b) {\n%r = fdiv float %a, %b\nret float %r\n}";
    Request relaxed = request_for(compiler, PTX " -nvptx-prec-divf32=0");
    g_autoptr(Outcome) outcome = compare(&relaxed, text, NULL, NULL, INPUTS);
    g_assert_nonnull(strstr(outcome->message, "no claim"));
    Request unknown = request_for(compiler, PTX " -nvptx-no-f16-math");
    g_assert_nonnull(strstr(compare_find_obstacle(&unknown), "-nvptx-no-f16-math"));
}

/* Gives the number of cases that ran. PTX always must; the others need an executor that may be missing. */
static unsigned check_case(Compiler *compiler, const char *name, const char *text)
{
    g_autofree char *wrong = g_strdup_printf(" %d:wrong", compiler_major(compiler));
    g_autofree char *right = g_strdup_printf(" %d:right", compiler_major(compiler));
    g_autofree char *flags = text_capture(text, "RUN: llc (.*?)(?: < %s)?$");
    Request request = request_for(compiler, flags);
    g_autoptr(Outcome) outcome = strstr(text, wrong) || strstr(text, right)
                                     ? compare(&request, text, NULL, NULL, THOROUGH_INPUTS)
                                     : NULL;
    if (!outcome || (outcome->kind == KIND_INVALID && !g_str_has_prefix(name, "nvptx"))) {
        return 0;
    }
    if (outcome->kind != (strstr(text, wrong) ? KIND_WRONG_CODE : KIND_OK)) {
        g_test_fail_printf("%s on %s: %s: %s", name, compiler_label(compiler), kind_name(outcome->kind),
                           outcome->message);
    }
    return 1;
}

static void test_cases(gconstpointer version)
{
    g_autoptr(Compiler) compiler = compiler_open(version, NULL);
    g_assert_nonnull(compiler);
    g_autoptr(GDir) folder = g_dir_open(SOURCE_DIR "/tests/cli/Inputs/wrong-code", 0, NULL);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(SOURCE_DIR "/tests/cli/Inputs/wrong-code", name, NULL);
        g_autofree char *text = NULL;
        if (g_str_has_suffix(name, ".ll") && g_file_get_contents(path, &text, NULL, NULL)) {
            count += check_case(compiler, name, text);
        }
    }
    g_assert_cmpuint(count, >=, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compare/planted-faults", test_planted_faults);
    g_test_add_func("/compare/trace-guides", test_trace_guides);
    g_test_add_func("/compare/batch", test_batch);
    g_test_add_func("/compare/control", test_control);
    g_test_add_func("/compare/flags", test_flags);
    g_test_add_data_func("/compare/cases/16", "16", test_cases);
    g_test_add_data_func("/compare/cases/22", "22", test_cases);
    return g_test_run();
}
