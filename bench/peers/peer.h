/* What the peers of the coverage benchmark share: options, the clock, counting and the report.
 *
 * Options: -mtriple= -mcpu= -mattr= as for llc, --seconds N of wall time, --seed N, and --failures DIR, which
 * gets failing modules, each with its RUN line, a few for each distinct message. The report is one JSON line:
 *
 *   peer, triple, cpu, features, seed
 *   seconds, cpu_seconds   the time that the run took, by the wall clock and on the processor
 *   runs, failures         modules given to the back end, and those of them that it failed on
 *   messages, saved        distinct failure messages, and the files written
 *   positions              matcher-table positions that successful compilations reached; neither peer writes
 *                          target intrinsics. Null if the back end does not use SelectionDAG. */
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

#include <functional>
#include <string>
#include <vector>

namespace peer
{

/* A compilation that takes longer is a hang. */
constexpr unsigned hang_seconds = 5;
constexpr unsigned memory_limit_mb = 4096;

/* The category that --help shows. */
llvm::cl::OptionCategory &options();

/* Reads the options, installs the hook and starts the clock. Exits with 2 on bad usage. */
void start(const char *name, int argc, char **argv);
bool has_time();
void stop_clock();
void print_report();
[[noreturn]] void quit(const llvm::Twine &why);

/* Different for each case and each --seed. */
uint32_t seed_of_case(uint64_t index);
std::vector<std::string> llc_flags();
llvm::Triple triple();
void set_target(llvm::Module &module);

/* Calls run_case(0), run_case(1), ... in a child until one returns false. When a case ends the child,
 * on_failure gets the first error, here, and a new child goes on with the next case. */
void run_in_children(const std::function<bool(uint64_t)> &run_case,
                     const std::function<void(llvm::StringRef)> &on_failure);

/* For run_case. Compiles as llc does and counts the positions reached; does not return if that fails. */
void compile(llvm::Module &module);

/* Counts a module given to the back end. Works in a child too. */
void count_run();
void record_failure(llvm::StringRef ir, llvm::StringRef message);

/* A zeroed T that children share with their parent. */
void *map_shared(size_t size);
template <typename T> T *make_shared_with_children()
{
    return static_cast<T *>(map_shared(sizeof(T)));
}

} // namespace peer
