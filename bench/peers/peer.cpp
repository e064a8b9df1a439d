/* The peers link LLVM 22 directly, as its own tools do. */
#include "bench/peers/peer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace peer
{

cl::OptionCategory &options()
{
    static cl::OptionCategory category("Peer options");
    return category;
}

namespace
{

cl::opt<std::string> triple_name("mtriple", cl::desc("Target triple"), cl::Required, cl::cat(options()));
cl::opt<std::string> cpu("mcpu", cl::desc("Target CPU"), cl::cat(options()));
cl::opt<std::string> features("mattr", cl::desc("Target features"), cl::cat(options()));
cl::opt<double> seconds("seconds", cl::desc("CPU time to run for (60)"), cl::init(60), cl::cat(options()));
cl::opt<unsigned> seed("seed", cl::desc("Random seed (1)"), cl::init(1), cl::cat(options()));
cl::opt<std::string> folder("modules", cl::desc("Folder for the modules"), cl::Required, cl::cat(options()));
cl::opt<bool> unoptimized("O0", cl::desc("As for llc"), cl::cat(options()));

struct Shared {
    uint64_t current_case;
    uint64_t runs;
    double untimed; /* seconds that went to keeping modules */
};

const char *peer_name;
Shared *shared;
const Target *target;
std::unique_ptr<TargetMachine> machine;
double deadline; /* by this process's used_cpu_seconds() */

double used_cpu_seconds()
{
    double total = 0;
    for (auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage;
        getrusage(who, &usage);
        total += usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
        total += (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    }
    return total;
}

[[noreturn]] void end_child(void *, const char *, bool)
{
    _exit(1);
}

void on_diagnostic(const DiagnosticInfo *diagnostic, void *)
{
    if (diagnostic->getSeverity() == DS_Error) {
        _exit(1);
    }
}

void prepare_child()
{
    rlimit memory = {rlim_t(memory_limit_mb) << 20, rlim_t(memory_limit_mb) << 20}, no_core = {0, 0};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CORE, &no_core);
    install_fatal_error_handler(end_child);
    /* Standard output is for the report alone. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void make_machine()
{
    machine.reset(
        target->createTargetMachine(triple(), cpu, features, TargetOptions(), std::nullopt, std::nullopt,
                                    unoptimized ? CodeGenOptLevel::None : CodeGenOptLevel::Default));
}

/* A splat has as many lanes as the last vector type before it. */
std::string spell_for_llvm_15(std::string line)
{
    static const Regex splat(R"(^(.*<([0-9]+) x .*)splat \(([^()]*)\)(.*)$)");
    static const Regex new_flag(
        R"(((zext|uitofp) nneg|(or) disjoint|(icmp) samesign|(trunc)( n[su]w)+|(getelementptr)( inbounds| nusw| nuw)+|(fpext|fptrunc)( (fast|nnan|ninf|nsz|arcp|contract|afn|reassoc))+) )");
    SmallVector<StringRef> parts;
    while (StringRef(line).contains("splat") && splat.match(line, &parts)) {
        line =
            (parts[1] + "<" + join(std::vector(std::stoi(parts[2].str()), parts[3]), ", ") + ">" + parts[4])
                .str();
    }
    return new_flag.sub(R"(\2\3\4\5\7\9 )", line);
}

} // namespace

void quit(const Twine &why)
{
    errs() << peer_name << ": " << why << "\n";
    exit(2);
}

void start(const char *name, int argc, char **argv)
{
    peer_name = name;
    cl::HideUnrelatedOptions(options());
    if (!cl::ParseCommandLineOptions(argc, argv, "a peer of the benchmarks\n", &errs())) {
        exit(2);
    }
    if (std::error_code error = sys::fs::create_directories(folder)) {
        quit(folder + ": " + error.message());
    }
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    std::string error;
    target = TargetRegistry::lookupTarget(triple(), error);
    if (!target) {
        quit(error);
    }
    make_machine();
    if (!cpu.empty() && !machine->getMCSubtargetInfo()->isCPUStringValid(cpu)) {
        quit(triple_name + " has no CPU " + cpu);
    }

    shared = static_cast<Shared *>(
        mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    if (shared == MAP_FAILED) {
        quit(Twine("cannot map memory: ") + strerror(errno));
    }
    deadline = used_cpu_seconds() + seconds;
}

bool has_time()
{
    return used_cpu_seconds() - shared->untimed < deadline;
}

uint32_t seed_of_case(uint64_t index)
{
    return xxh3_64bits(formatv("{0} {1}", seed.getValue(), index).str()) & INT32_MAX;
}

Triple triple()
{
    return Triple(Triple::normalize(triple_name));
}

std::vector<std::string> llc_flags()
{
    std::vector<std::string> flags;
    for (auto *option : {&triple_name, &cpu, &features}) {
        if (!option->empty()) {
            flags.push_back(("-" + option->ArgStr + "=" + option->getValue()).str());
        }
    }
    if (unoptimized) {
        flags.push_back("-O0");
    }
    if (cl::getRegisteredOptions().lookup("global-isel")->getNumOccurrences()) {
        flags.push_back("-global-isel");
    }
    return flags;
}

void set_target(Module &module)
{
    module.setTargetTriple(triple());
    module.setDataLayout(machine->createDataLayout());
}

void compile(Module &module)
{
    /* A SPIR-V TargetMachine cannot be used twice. */
    if (triple().isSPIRV()) {
        make_machine();
    }
    module.getContext().setDiagnosticHandlerCallBack(on_diagnostic);
    raw_null_ostream nowhere;
    legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, nowhere, nullptr, CodeGenFileType::AssemblyFile);
    passes.run(module);
}

void run_in_children(const std::function<void(uint64_t)> &run_case)
{
    for (; has_time(); shared->current_case++) {
        double left = deadline - used_cpu_seconds();
        pid_t child = fork();
        if (child == 0) {
            prepare_child();
            for (deadline = left; has_time(); shared->current_case++) {
                alarm(hang_seconds);
                run_case(shared->current_case);
            }
            _exit(0);
        }
        if (child < 0 || waitpid(child, nullptr, 0) < 0) {
            quit(Twine("cannot run a child: ") + strerror(errno));
        }
    }
}

void keep(StringRef ir)
{
    double started = used_cpu_seconds();
    Error error =
        writeToOutput(formatv("{0}/{1}.ll", folder.getValue(), shared->runs++).str(), [&](raw_ostream &file) {
            for (StringRef line : split(ir, '\n')) {
                if (!line.starts_with("target ")) {
                    file << spell_for_llvm_15(line.str()) << "\n";
                }
            }
            return Error::success();
        });
    if (error) {
        quit(toString(std::move(error)));
    }
    shared->untimed += used_cpu_seconds() - started;
}

void print_report()
{
    outs() << json::Value(json::Object{{"runs", shared->runs}}) << "\n";
}

} // namespace peer
