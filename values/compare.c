/* An executor is believed only after a self-test, which also learns what its floats are like. */
#include "values/compare.h"

#include "base/text.h"
#include "values/comparison.h"
#include "values/reference/reference.h"

enum {
    SELF_TEST_INPUTS = 64,
};

typedef enum {
    PROBE_REQUIRED, /* it must run, and be right */
    PROBE_OPTIONAL, /* it must be right if it runs */
    PROBE_PLANTED,  /* it must be found wrong */
    PROBE_FLUSHING,
    PROBE_LEGACY_NANS,
} Purpose;

/* Each computes %r from %a and %b, which are all i32. */
static const struct {
    const char *name;
    Purpose purpose;
    const char *body;
    const char *substitute;
} probes[] = {
    {"integer arithmetic", PROBE_REQUIRED, "%s = add i32 %a, %b\n%p = mul i32 %s, %a\n%r = xor i32 %p, %b"},
    {"a comparison", PROBE_REQUIRED,
     "%c = icmp slt i32 %a, %b\n%s = ashr i32 %a, 3\n%r = select i1 %c, i32 %s, i32 %b"},
    {"float arithmetic", PROBE_OPTIONAL,
     "%x = sitofp i32 %a to float\n%y = sitofp i32 %b to float\n%s = fadd float %x, %y\n%r = bitcast float "
     "%s to i32"},
    /* Code that builds a double from two registers goes wrong on a CPU that does not pair them. */
    {"double arithmetic", PROBE_OPTIONAL,
     "%c = icmp slt i32 %a, %b\n%x = uitofp i1 %c to double\n%y = sitofp i32 %a to double\n"
     "%p = fmul double %x, %y\n%r = fptosi double %p to i32"},
    {"a planted fault", PROBE_PLANTED, "%r = add i32 %a, %b", "%r = sub i32 %a, %b"},
    {"denormal floats", PROBE_FLUSHING,
     "%m = and i32 %a, 65535\n%x = bitcast i32 %m to float\n%p = fmul float %x, 3.0\n%r = bitcast float %p "
     "to i32"},
    {"denormal doubles", PROBE_FLUSHING,
     "%m = zext i32 %a to i64\n%x = bitcast i64 %m to double\n%p = fmul double %x, 3.0\n%w = bitcast double "
     "%p to i64\n%r = trunc i64 %w to i32"},
    /* The NaN that 0/0 gives is quiet. */
    {"the quiet bit", PROBE_LEGACY_NANS, "%r = add i32 0, 4194304",
     "%x = sitofp i32 %a to float\n%z = fsub float %x, %x\n%n = fdiv float %z, %z\n%w = bitcast float %n to "
     "i32\n%r = and i32 %w, 4194304"},
};

typedef struct {
    Comparison comparison;
    const char *obstacle;
} Tested;

static Program *probe_program(const Executor *executor, const char *body, GPtrArray *programs)
{
    const char *pointer = type_pointer(executor->address_space)->text;
    g_autofree char *text = g_strdup_printf(
        "define %svoid @probe(%s %%in, %s %%out) {\n%%a = load i32, %s %%in\n%%b = load i32, %s %%out\n%s\n"
        "store i32 %%r, %s %%out\nret void\n}\n",
        executor->convention, pointer, pointer, pointer, pointer, body, pointer);
    g_ptr_array_add(programs, program_parse(text));
    return programs->pdata[programs->len - 1];
}

static const char *self_test(Comparison *comparison)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        Subject subject = {probe_program(comparison->executor, probes[i].body, programs)};
        subject.substitute =
            probes[i].substitute ? probe_program(comparison->executor, probes[i].substitute, programs) : NULL;
        g_array_append_val(subjects, subject);
    }
    g_autoptr(GPtrArray) outcomes = comparison_run(comparison, subjects, SELF_TEST_INPUTS);
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const Outcome *outcome = outcomes->pdata[i];
        Purpose purpose = probes[i].purpose;
        bool is_wrong = outcome->kind == KIND_WRONG_CODE;
        if ((purpose == PROBE_REQUIRED && outcome->kind != KIND_OK) ||
            (purpose == PROBE_OPTIONAL && is_wrong) || (purpose == PROBE_PLANTED && !is_wrong)) {
            g_autofree char *obstacle = g_strdup_printf(
                "%s fails its self-test on %s: %s", comparison->executor->name, probes[i].name,
                outcome->kind == KIND_OK ? "it went unnoticed"
                : is_wrong && purpose == PROBE_OPTIONAL &&
                        text_matches(comparison->request.target.triple, "^i.86")
                    ? "the x87 rounds twice; choose a CPU with SSE2, or add -mattr=+sse2"
                    : outcome->message);
            return text_intern(obstacle);
        }
        comparison->rules.may_flush |= purpose == PROBE_FLUSHING && is_wrong;
        comparison->rules.has_legacy_nans |= purpose == PROBE_LEGACY_NANS && is_wrong;
    }
    return NULL;
}

/* The comparison is set if there is no obstacle. */
static const char *open_comparison(const Request *request, Comparison *comparison)
{
    static GHashTable *known;
    g_autoptr(GError) error = NULL;
    Executor *executor = executor_find(request, &error);
    if (!executor) {
        return text_intern(error->message);
    }
    known = known ? known : g_hash_table_new(NULL, NULL);
    Tested *tested = g_hash_table_lookup(known, executor);
    if (!tested) {
        tested = g_new0(Tested, 1);
        tested->comparison =
            (Comparison){executor, .request = executor->request, .controls = text_table_new(NULL)};
        /* A hurried request must not make a good executor look bad for good. */
        tested->comparison.request.limits = COMPILER_DEFAULT_LIMITS;
        tested->obstacle = rules_for_target(&tested->comparison.rules, request->compiler, &request->target);
        tested->obstacle = tested->obstacle ? tested->obstacle : self_test(&tested->comparison);
        g_hash_table_insert(known, executor, tested);
    }
    *comparison = tested->comparison;
    comparison->request = executor->request;
    comparison->request.limits = request->limits;
    comparison->request.flags |= request->flags & COMPILE_FRESH;
    return tested->obstacle;
}

const char *compare_find_obstacle(const Request *request)
{
    Comparison comparison;
    return open_comparison(request, &comparison);
}

GPtrArray *compare_subjects(const Request *request, const GArray *subjects, unsigned inputs_each)
{
    Comparison comparison;
    const char *obstacle = open_comparison(request, &comparison);
    if (!obstacle) {
        return comparison_run(&comparison, subjects, inputs_each);
    }
    GPtrArray *outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    while (outcomes->len < subjects->len) {
        g_ptr_array_add(outcomes, comparison_refusal(obstacle));
    }
    return outcomes;
}

bool compare_knows_operation(const char *operation)
{
    return reference_knows_operation(operation);
}

bool compare_knows_type(const Type *type)
{
    return type->kind == TYPE_VOID || (type_is_plain(type) && lanes_can_hold(type));
}
