/* What the peers of the benchmarks share: options, the clock, and keeping the modules.
 *
 * Options: -mtriple= -mcpu= -mattr= -O0 -global-isel as for llc, --seconds N of CPU time, --seed N, and
 * --modules DIR, which gets every module that the peer had the time to compile. The benchmarks replay those
 * through triage, so that coverage and causes are counted alike for all. A peer prints one JSON line, with
 * the number of `runs`. */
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

/* Reads the options and starts the clock. Exits with 2 on bad usage. */
void start(const char *name, int argc, char **argv);
bool has_time();
void print_report();
[[noreturn]] void quit(const llvm::Twine &why);

/* Different for each case and each --seed. */
uint32_t seed_of_case(uint64_t index);
std::vector<std::string> llc_flags();
llvm::Triple triple();
void set_target(llvm::Module &module);

/* Calls run_case(0), run_case(1), ... in a child while there is time. When a case ends the child, a new one
 * goes on with the next case. */
void run_in_children(const std::function<void(uint64_t)> &run_case);

/* For run_case. Compiles as llc does; does not return if that fails. */
void compile(llvm::Module &module);

/* Counts a module that is about to be compiled, and keeps it, in a spelling that LLVM 15 reads too. */
void keep(llvm::StringRef ir);

} // namespace peer
