/* Seeded properties of the generator and the mutator, against the real verifier. */
#include "generator/generator.h"
#include "base/text.h"
#include "codegen/module.h"
#include "codegen/target/profile.h"
#include "generator/mutate/bundle.h"
#include "ir/edit.h"
#include "triage/judge/langref.h"

#include <string.h>

enum {
    PROGRAMS = 150,
    MUTANTS = 3, /* of each, one from the other */
};

typedef struct {
    const char *llvm;
    const char *target;
    const char *prefix;
    unsigned intrinsics; /* that the library has with that prefix; 0 if not checked */
} Setting;

typedef struct {
    Compiler *compiler;
    Target target;
    Catalogue *catalogue;
    GPtrArray *target_forms;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data)
{
    const Setting *setting = data;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    fixture->compiler = compiler_open(setting->llvm, NULL);
    g_assert_true(profile_select_builtin(fixture->compiler, setting->target, targets, NULL));
    fixture->target = g_array_index(targets, Target, 0);
    fixture->catalogue = catalogue_load(fixture->compiler, &fixture->target, NULL);
    fixture->target_forms = catalogue_target_forms(fixture->catalogue);
}

static void tear_down(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_ptr_array_unref(fixture->target_forms);
    catalogue_free(fixture->catalogue);
    compiler_free(fixture->compiler);
}

static void assert_verifies(const Fixture *fixture, const Program *program)
{
    g_autofree char *text = program_text(program);
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(Outcome) outcome =
        compiler_run(fixture->compiler, &fixture->target, module_read_job, NULL, input, 0);
    if (outcome->kind != KIND_OK) {
        g_test_message("%s", text);
        g_test_fail_printf("%s", outcome->log);
    }
}

static void assert_reads_back(const Program *program)
{
    g_autofree char *text = program_annotated_text(program);
    g_autoptr(Program) parsed = program_parse(text);
    g_autofree char *again = program_annotated_text(parsed);
    g_assert_cmpstr(again, ==, text);
}

static void test_programs(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Generator generator = {fixture->catalogue, random, NULL, fixture->target_forms};
    g_autoptr(Program) donor = NULL;
    for (unsigned i = 0; i < PROGRAMS; i++) {
        g_autoptr(Program) program =
            i % 5 ? generator_program(&generator, 1 + i % 24) : generator_globals(&generator);
        assert_verifies(fixture, program);
        assert_reads_back(program);
        for (int m = 0; m < MUTANTS; m++) {
            g_autoptr(Program) parent = program;
            program = generator_mutate(&generator, parent, donor);
            assert_verifies(fixture, program);
        }
        program_free(donor);
        donor = g_steal_pointer(&program);
    }
}

static bool has_one_operand_twice(const Instruction *instruction)
{
    g_autofree char *first = instruction_operand(instruction, 0);
    return instruction_operand_is(instruction, 1, first);
}

/* It verifies, computes more than it moves, and has the shapes that are otherwise folded before a back end
 * runs. */
static void test_dense(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned moves = 0, all = 0, binary = 0, doubled = 0, folded = 0;
    for (unsigned i = 0; i < PROGRAMS; i++) {
        g_autoptr(Program) program = generator_dense_program((Generator){fixture->catalogue, random});
        assert_verifies(fixture, program);
        for (Place at = {0}; program_next(program, &at); all++) {
            const Instruction *instruction = at.instruction;
            moves += text_has_word("load store getelementptr", instruction->opcode);
            if (instruction_starts_paired(instruction->text)) {
                bool has_register = instruction_operand_is_register(instruction, 0) ||
                                    instruction_operand_is_register(instruction, 1);
                binary++;
                folded += !has_register;
                doubled += has_register && has_one_operand_twice(instruction);
            }
        }
    }
    g_assert_cmpuint(moves * 2, <, all);
    g_assert_cmpuint(folded, >, 0);
    g_assert_cmpuint(doubled, >, 0);
    g_assert_cmpuint(doubled * 8, <, binary);
}

/* Whatever constant it comes from, a divisor is not zero and a shift is within the width. */
static void test_echoes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Type *byte = type_of("i8");
    g_autoptr(GHashTable) values = text_table_new(NULL);
    for (int i = 0; i < 2000; i++) {
        g_autofree char *earlier = constant_random(random, byte, ROLE_VALUE, 0);
        g_autofree char *divisor = i % 2 ? constant_echo(random, byte, ROLE_DIVISOR, earlier)
                                         : constant_extreme(random, byte, ROLE_DIVISOR);
        g_autofree char *shift = i % 2 ? constant_echo(random, byte, ROLE_SHIFT, earlier)
                                       : constant_extreme(random, byte, ROLE_SHIFT);
        g_assert_cmpstr(divisor, !=, "0");
        g_assert_true(!shift || text_matches(shift, "^[0-7]$"));
        g_hash_table_add(values, constant_echo(random, type_of("<2 x i8>"), ROLE_VALUE, "<i8 3, i8 3>"));
    }
    g_assert_true(g_hash_table_contains(values, "<i8 3, i8 3>"));
    g_assert_true(g_hash_table_contains(values, "<i8 -4, i8 -4>"));
    g_assert_true(g_hash_table_contains(values, "<i8 7, i8 7>"));
}

/* Each kind of user occurs, and so does an index that is out of range. */
static void test_corners(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Generator generator = {fixture->catalogue, random};
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GArray) corners = generator_list_corners(fixture->catalogue);
    for (unsigned i = 0; i < 400; i++) {
        const Corner *corner =
            &g_array_index(corners, Corner, g_rand_int_range(random, 0, (int)corners->len));
        g_autoptr(Program) program = generator_corner(&generator, i % 2 ? corner : NULL);
        g_autofree char *text = program ? program_text(program) : g_strdup("");
        if (program) {
            assert_verifies(fixture, program);
        }
        g_string_append(all, text);
    }
    g_assert_nonnull(strstr(all->str, " br i1 %"));
    g_assert_nonnull(strstr(all->str, " store volatile "));
    g_assert_true(g_regex_match_simple("tractelement .*, i\\d+ -\\d", all->str, 0, 0));
}

/* Snippets and their mutants stay snippets, and verify alone and in a bundle. */
static void test_snippets(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Generator generator = {fixture->catalogue, random, NULL, fixture->target_forms};
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    while (programs->len < PROGRAMS) {
        generator_snippets(&generator, 10, programs);
    }
    unsigned changed = 0;
    for (guint i = 0; i < MUTANTS * PROGRAMS; i++) {
        const Program *parent = programs->pdata[i];
        Program *mutant = generator_havoc(&generator, parent, programs->pdata[i + 1]);
        g_autofree char *before = program_text(parent);
        g_autofree char *after = mutant ? program_text(mutant) : NULL;
        changed += mutant && !g_str_equal(before, after);
        g_ptr_array_add(programs, mutant ? mutant : program_copy(parent));
    }
    /* Some twists find nothing to apply to. */
    g_assert_cmpuint(changed * 3, >, MUTANTS * PROGRAMS * 2);
    g_autoptr(Bundle) bundle = bundle_new(target_backend(&fixture->target), false);
    for (guint i = 0; i < programs->len; i++) {
        g_assert_true(snippet_is(programs->pdata[i]));
        assert_verifies(fixture, programs->pdata[i]);
        assert_reads_back(programs->pdata[i]);
        bundle_add(bundle, programs->pdata[i]);
    }
    g_assert_cmpuint(bundle->count, >=, 5);
    assert_verifies(fixture, bundle->program);
}

/* All of it verifies, and every value is used. */
static void test_catalogue(Fixture *fixture, gconstpointer data)
{
    const Setting *setting = data;
    const GPtrArray *intrinsics = catalogue_intrinsics(fixture->catalogue);
    unsigned listed = 0;
    unsigned callable = 0;
    for (guint i = 0; i < intrinsics->len; i++) {
        const Intrinsic *intrinsic = intrinsics->pdata[i];
        g_assert_true((intrinsic->forms->len > 0) != (intrinsic->reason != NULL));
        g_assert_true(intrinsic->is_target == g_str_has_prefix(intrinsic->name, setting->prefix));
        listed += intrinsic->is_target;
        callable += intrinsic->is_target && intrinsic->forms->len;
        if (intrinsic->forms->len) {
            g_autoptr(Program) call =
                form_program(intrinsic->forms->pdata[0], target_backend(&fixture->target), NULL);
            assert_verifies(fixture, call);
        }
    }
    g_assert_cmpuint(listed, ==, setting->intrinsics);
    g_assert_cmpuint(callable * 100, >=, listed * 95);
    g_assert_cmpuint(catalogue_find_intrinsic(fixture->catalogue, "llvm.pow")->forms->len, >, 10);
}

/* What a campaign must be able to write. */
static void test_variety(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autofree char *list =
        g_strconcat("add |fdiv |fptoui |icmp |fcmp |select |shufflevector |insertvalue |load atomic "
                    "|atomicrmw |cmpxchg |fence |switch |phi |alloca |@outside_|@callee|@llvm.fma|strictfp| "
                    "nsw | fast |i256|i33|bfloat|fp128|<1 x |<3 x |<16 x |<32 x |x i1>| alias |@\"|musttail "
                    "|byval(|sret(|, ...)| fastcc |phi <|!dbg |va_arg |",
                    target_backend(&fixture->target)->is_gpu
                        ? "addrspacecast (|syncscope|addrspace(3) global|ptx_kernel|@llvm.nvvm.|addrspace(7)"
                        : "thread_local|blockaddress(|x86_fp80|addrspace(270)",
                    NULL);
    g_auto(GStrv) wanted = g_strsplit(list, "|", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Generator generator = {fixture->catalogue, random, NULL, fixture->target_forms};
    g_autoptr(GString) all = g_string_new(NULL);
    for (int i = 0; i < 1500; i++) {
        g_autoptr(Program) program =
            i % 6 ? generator_program(&generator, 20) : generator_globals(&generator);
        g_autofree char *text = program_text(program);
        g_string_append(all, text);
        g_assert_false(langref_has_mismatched_call(program));
    }
    for (size_t i = 0; wanted[i]; i++) {
        if (!strstr(all->str, wanted[i])) {
            g_test_fail_printf("never wrote '%s'", wanted[i]);
        }
    }
}

static void test_steering(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(Program) failing =
        program_parse("define i32 @f(i32 %a, i32 %b) {\n  %v = mul i32 %a, %b\n  ret i32 %v\n}\n");
    g_autoptr(GArray) traits = steering_traits_to_blame(failing, FIRST_INSTRUCTION(failing));
    g_autoptr(Steering) steering = steering_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int is_blamed = 0; is_blamed <= 1; is_blamed++) {
        unsigned products = 0;
        for (int i = 0; i < 200; i++) {
            g_autoptr(Program) program =
                generator_program(&(Generator){fixture->catalogue, random, steering}, 20);
            for (Place at = {0}; program_next(program, &at);) {
                products += instruction_is(at.instruction, "mul") && at.instruction->type == type_of("i32");
            }
        }
        g_assert_true(is_blamed ? products == 0 : products > 0);
        for (guint i = 0; i < traits->len; i++) {
            steering_blame(steering, g_array_index(traits, guint32, i));
        }
    }
}

static void test_steering_round_attribute(Fixture *fixture, gconstpointer data)
{
    (void)data;
    g_autoptr(Program) failing = program_parse("define void @f(i32 inreg %a) {\n  ret void\n}\n");
    g_autoptr(GArray) traits = steering_traits_to_blame(failing, NULL);
    g_autoptr(Steering) steering = steering_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned marked[2] = {0}, plain[2] = {0};
    for (int is_blamed = 0; is_blamed <= 1; is_blamed++) {
        for (int i = 0; i < 300; i++) {
            g_autoptr(Program) program =
                generator_dense_program((Generator){fixture->catalogue, random, steering});
            const Function *function = PROGRAM_FUNCTION(program, 0);
            for (guint p = 0; p < function->parameters->len; p++) {
                const Parameter *parameter = FUNCTION_PARAMETER(function, p);
                marked[is_blamed] += g_str_equal(parameter->attributes, "inreg ");
                plain[is_blamed] += parameter->type == type_of("i32");
            }
        }
        for (guint i = 0; i < traits->len; i++) {
            steering_blame(steering, g_array_index(traits, guint32, i));
        }
    }
    g_assert_cmpuint(marked[1] * 4, <, marked[0]);
    g_assert_cmpuint(plain[1] * 2, >, plain[0]);
}

int main(int argc, char **argv)
{
    static const Setting settings[] = {
        {"22", "nvptx64", "llvm.nvvm.", 2569},
        {"22", "amdgcn", "llvm.amdgcn.", 1457},
        {"22", "mipsel", "llvm.mips.", 671},
        {"22", "spirv64"},
        {"19", "r600"},
        {"15", "mipsel"},
        {"22", "x86-64"},
        {"22", "avr"},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *programs = g_strdup_printf("/programs/%s/%s", settings[i].llvm, settings[i].target);
        g_autofree char *catalogue =
            g_strdup_printf("/catalogue/%s/%s", settings[i].llvm, settings[i].target);
        g_test_add(programs, Fixture, &settings[i], set_up, test_programs, tear_down);
        g_autofree char *snippets = g_strdup_printf("/snippets/%s/%s", settings[i].llvm, settings[i].target);
        g_test_add(snippets, Fixture, &settings[i], set_up, test_snippets, tear_down);
        g_autofree char *dense = g_strdup_printf("/dense/%s/%s", settings[i].llvm, settings[i].target);
        g_test_add(dense, Fixture, &settings[i], set_up, test_dense, tear_down);
        g_autofree char *corners = g_strdup_printf("/corners/%s/%s", settings[i].llvm, settings[i].target);
        if (settings[i].intrinsics) {
            g_test_add(corners, Fixture, &settings[i], set_up, test_corners, tear_down);
            g_test_add(catalogue, Fixture, &settings[i], set_up, test_catalogue, tear_down);
        }
    }
    static const Setting cpu = {"22", "x86-64"};
    g_test_add("/variety/gpu", Fixture, &settings[0], set_up, test_variety, tear_down);
    g_test_add("/variety/cpu", Fixture, &cpu, set_up, test_variety, tear_down);
    g_test_add("/steering", Fixture, &settings[2], set_up, test_steering, tear_down);
    g_test_add("/attribute", Fixture, &settings[1], set_up, test_steering_round_attribute, tear_down);
    g_test_add_func("/echoes", test_echoes);
    return g_test_run();
}
