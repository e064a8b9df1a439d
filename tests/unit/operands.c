/* What ir/ reads from an instruction's text is what each LLVM reads. */
#include "codegen/llvm.h"
#include "codegen/module.h"
#include "generator/generator.h"

#include <dlfcn.h>

#define API(name) ((__typeof__(&LLVM##name))dlsym(llvm.handle, "LLVM" #name))

static json_t *type_name(LLVMValueRef value)
{
    char *text = llvm.PrintTypeToString(API(TypeOf)(value));
    json_t *name = json_text(text);
    llvm.DisposeMessage(text);
    return name;
}

/* Its type, its volatility, its ordering, then the types of its values. LLVM keeps a shuffle's mask apart. */
static json_t *describe(LLVMValueRef at)
{
    bool is_access = API(IsALoadInst)(at) || API(IsAStoreInst)(at) || API(IsAAtomicRMWInst)(at);
    json_t *row = json_pack("[o, b, b]", type_name(at),
                            (is_access || API(IsAAtomicCmpXchgInst)(at)) && API(GetVolatile)(at),
                            is_access && API(GetOrdering)(at) > LLVMAtomicOrderingMonotonic);
    int count = llvm.IsACallInst(at)     ? (int)llvm.GetNumArgOperands(at)
                : API(IsAAllocaInst)(at) ? 0
                : API(IsASwitchInst)(at) ? 1
                                         : API(GetNumOperands)(at);
    for (int i = 0; i < count; i++) {
        if (!API(ValueIsBasicBlock)(API(GetOperand)(at, i))) {
            json_array_append_new(row, type_name(API(GetOperand)(at, i)));
        }
    }
    return row;
}

static void describe_job(Job *job)
{
    LLVMModuleRef module = module_parse(job);
    json_t *rows = json_array();
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(function); block;
             block = llvm.GetNextBasicBlock(block)) {
            for (LLVMValueRef at = llvm.GetFirstInstruction(block); at; at = llvm.GetNextInstruction(at)) {
                json_array_append_new(rows, describe(at));
            }
        }
    }
    json_object_set_new(job->result, "rows", rows);
    module_print(module, true, job->output);
    module_dispose(module);
}

static json_t *describe_ours(const Instruction *at)
{
    bool is_access = !instruction_is(at, "fence") && !instruction_is(at, "cmpxchg");
    json_t *row = json_pack("[s, b, b]", instruction_is_terminator(at) ? "void" : at->type->text,
                            at->flags & FLAG_VOLATILE, is_access && at->ordering > ORDERING_MONOTONIC);
    unsigned count = instruction_is(at, "alloca")   ? 0
                     : instruction_is(at, "switch") ? 1
                                                    : at->operand_count - instruction_is(at, "shufflevector");
    for (unsigned i = 0; i < count; i++) {
        if (at->operands[i].type->kind != TYPE_LABEL) {
            json_array_append_new(row, json_string(at->operands[i].type->text));
        }
    }
    return row;
}

static void test_operands(gconstpointer version)
{
    static const Target target = {"amdgcn", "amdgcn-amd-amdhsa", .cpu = "gfx90a"};
    g_autoptr(Compiler) compiler = compiler_open(version, NULL);
    g_autoptr(Catalogue) catalogue = catalogue_load(compiler, &target, NULL);
    g_autoptr(GPtrArray) forms = catalogue_target_forms(catalogue);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 60; round++) {
        g_autoptr(Program) generated = generator_program(&(Generator){catalogue, random, NULL, forms}, 30);
        g_autofree char *text = program_text(generated);
        g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
        g_autoptr(Outcome) outcome = compiler_run(compiler, &target, describe_job, NULL, input, 0);
        g_autoptr(Program) program = program_parse(outcome_text(outcome));
        const json_t *rows = json_object_get(outcome->result, "rows");
        size_t i = 0;
        for (Place at = {0}; program_next(program, &at);) {
            if (instruction_is_debug(at.instruction)) {
                i += *at.instruction->opcode != '#';
                continue;
            }
            g_autoptr(json_t) ours = describe_ours(at.instruction);
            if (!json_equal(ours, json_array_get(rows, i))) {
                g_error("%s: %s, but LLVM has %s", at.instruction->text, json_dumps(ours, 0),
                        json_dumps(json_array_get(rows, i), 0));
            }
            i++;
        }
        g_assert_cmpuint(json_array_size(rows), ==, i);
    }
}

static void test_fields(void)
{
    g_autoptr(Program) program = program_parse(
        "@g = thread_local addrspace(1) constant [1 x ptr] [ptr @f], align 8\n"
        "define void @f(i8 %nsw, float %x) {\n%a = add nuw nsw i8 %nsw, 1\n%b = udiv exact i8 %nsw, 2\n"
        "%c = fcmp nnan olt float %x, %x\n%d = icmp samesign ult i8 %a, %b\nret void\n}\n");
    static const struct {
        unsigned flags;
        const char *predicate;
    } expected[] = {{FLAG_NUW | FLAG_NSW}, {FLAG_EXACT}, {FLAG_NNAN, "olt"}, {FLAG_SAMESIGN, "ult"}, {0}};
    for (Place at = {0}; program_next(program, &at);) {
        g_assert_cmphex(at.instruction->flags, ==, expected[at.index].flags);
        g_assert_cmpstr(at.instruction->predicate, ==, expected[at.index].predicate);
    }
    const Entity *entity = scope_find(program->scope, "@g");
    g_autofree char *initializer =
        g_strndup(entity->text + entity->global.initializer, entity->global.end - entity->global.initializer);
    g_assert_true(entity->global.is_thread_local && entity->global.address_space == 1);
    g_assert_cmpstr(entity->global.type->text, ==, "[1 x ptr]");
    g_assert_cmpstr(initializer, ==, "[ptr @f]");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    static const char *const versions[] = {"15", "16", "19", "22"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *path = g_strconcat("/operands/", versions[i], NULL);
        g_test_add_data_func(path, versions[i], test_operands);
    }
    g_test_add_func("/fields", test_fields);
    return g_test_run();
}
