/* A peer: LLVM's FuzzMutate library, the engine of llvm-isel-fuzzer, with every strategy and operation that
 * it has and with vector types. It compiles in process and is restarted after each failure.
 *
 *   cmake -B build -DTRIAGE_BENCH=ON && cmake --build build
 *   build/bench/peer-fuzzmutate -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a --seconds 60 --seed 1 --modules DIR
 *
 * peer.h describes the options and the JSON line that it prints. */
#include "bench/peers/peer.h"

#include <llvm/FuzzMutate/IRMutator.h>
#include <llvm/FuzzMutate/Operations.h>
#include <llvm/IR/Verifier.h>

#include <random>

using namespace llvm;

namespace
{

cl::opt<unsigned> most_mutations("mutations", cl::desc("Most mutations in a module (100)"), cl::init(100),
                                 cl::cat(peer::options()));

/* The mutator deletes more and more as a module comes within 1000 instructions of this size. */
constexpr size_t size_limit = 2000;

std::vector<TypeGetter> allowed_types()
{
    const TypeGetter scalars[] = {Type::getInt1Ty,  Type::getInt8Ty, Type::getInt16Ty, Type::getInt32Ty,
                                  Type::getInt64Ty, Type::getHalfTy, Type::getFloatTy, Type::getDoubleTy};
    std::vector<TypeGetter> types = {[](LLVMContext &context) { return PointerType::get(context, 0); }};
    for (const TypeGetter &scalar : scalars) {
        /* As many scalars as vectors. */
        for (unsigned lanes : {2, 4, 8, 16}) {
            types.push_back(scalar);
            types.push_back(
                [=](LLVMContext &context) { return FixedVectorType::get(scalar(context), lanes); });
        }
    }
    return types;
}

IRMutator make_mutator()
{
    std::vector<fuzzerop::OpDescriptor> operations = InjectorIRStrategy::getDefaultOps();
    describeFuzzerUnaryOperations(operations);
    describeFuzzerOtherOps(operations);

    std::vector<std::unique_ptr<IRMutationStrategy>> strategies;
    strategies.push_back(std::make_unique<InjectorIRStrategy>(std::move(operations)));
    strategies.push_back(std::make_unique<InstModificationIRStrategy>());
    strategies.push_back(std::make_unique<InsertFunctionStrategy>());
    strategies.push_back(std::make_unique<InsertCFGStrategy>());
    strategies.push_back(std::make_unique<InsertPHIStrategy>());
    strategies.push_back(std::make_unique<SinkInstructionStrategy>());
    strategies.push_back(std::make_unique<ShuffleBlockStrategy>());
    /* Last, because its weight depends on the sum of those before it. */
    strategies.push_back(std::make_unique<InstDeleterIRStrategy>());
    return IRMutator(allowed_types(), std::move(strategies));
}

void run_case(IRMutator &mutator, uint32_t seed)
{
    LLVMContext context;
    Module module("fuzzmutate", context);
    peer::set_target(module);
    std::mt19937 random(seed);
    for (unsigned left = 1 + random() % std::max(most_mutations.getValue(), 1u); left > 0; left--) {
        mutator.mutateModule(module, int(random()), size_limit);
    }
    if (verifyModule(module)) {
        return;
    }
    std::string ir;
    raw_string_ostream(ir) << module;
    peer::keep(ir);
    peer::compile(module);
}

} // namespace

int main(int argc, char **argv)
{
    peer::start("fuzzmutate", argc, argv);
    IRMutator mutator = make_mutator();
    peer::run_in_children([&](uint64_t index) { run_case(mutator, peer::seed_of_case(index)); });
    peer::print_report();
}
