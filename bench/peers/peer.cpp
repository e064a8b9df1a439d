/* The peers link LLVM 22 directly, as its own tools do. */
#include "bench/peers/peer.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <dlfcn.h>
#include <execinfo.h>
#include <map>
#include <regex>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" {
#include "codegen/coverage/matcher.h"
}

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

constexpr unsigned files_per_message = 3;

cl::opt<std::string> triple_name("mtriple", cl::desc("Target triple"), cl::Required, cl::cat(options()));
cl::opt<std::string> cpu("mcpu", cl::desc("Target CPU"), cl::cat(options()));
cl::opt<std::string> features("mattr", cl::desc("Target features"), cl::cat(options()));
cl::opt<double> seconds("seconds", cl::desc("How long to run (60)"), cl::init(60), cl::cat(options()));
cl::opt<unsigned> seed("seed", cl::desc("Random seed (1)"), cl::init(1), cl::cat(options()));
cl::opt<std::string> folder("failures", cl::desc("Folder for failing modules"), cl::cat(options()));

struct Shared {
    uint64_t current_case;
    uint64_t runs;
    char error[1024];
    uint8_t reached[MATCHER_POSITIONS];
};

const char *peer_name;
Shared *shared;
const Target *target;
std::unique_ptr<TargetMachine> machine;

bool probed;
uint8_t seen[MATCHER_POSITIONS];
std::vector<uint32_t> new_positions; /* of the compilation in progress */

std::chrono::steady_clock::time_point started;
double wall_seconds, cpu_seconds;
std::map<std::string, unsigned> failures_by_message;

double elapsed_seconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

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

[[noreturn]] void end_child(void *, const char *error, bool = false)
{
    snprintf(shared->error, sizeof shared->error, "%s", error);
    _exit(1);
}

void on_diagnostic(const DiagnosticInfo *diagnostic, void *)
{
    if (diagnostic->getSeverity() == DS_Error) {
        std::string text;
        raw_string_ostream stream(text);
        DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
        end_child(nullptr, text.c_str());
    }
}

/* The stack tells one crash from another; every child has the same addresses. */
void on_signal(int number)
{
    void *frames[8] = {};
    backtrace(frames, std::size(frames));
    uint64_t stack = xxh3_64bits(ArrayRef(reinterpret_cast<uint8_t *>(frames), sizeof frames));
    snprintf(shared->error, sizeof shared->error, "signal %d, stack s%lx", number, stack);
    _exit(1);
}

void prepare_child()
{
    rlimit memory = {rlim_t(memory_limit_mb) << 20, rlim_t(memory_limit_mb) << 20};
    setrlimit(RLIMIT_AS, &memory);
    install_fatal_error_handler(end_child);
    for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) {
        signal(number, on_signal);
    }
    /* Standard output is for the report alone. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void make_machine()
{
    machine.reset(target->createTargetMachine(triple(), cpu, features, TargetOptions(), std::nullopt));
}

void emit(Module &module)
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

void exercise(void *)
{
    LLVMContext context;
    SMDiagnostic error;
    auto module =
        parseAssemblyString("define i32 @f(i32 %a) { %r = add i32 %a, 7  ret i32 %r }", error, context);
    set_target(*module);
    emit(*module);
}

/* Without the names, node numbers and addresses that differ between two cases of one failure. */
std::string normalize(StringRef message)
{
    static const std::regex noise(R"(\b0x\w+|\bt\d+\b|[%@][\w.]+|<[^<>]*>|\b\d+\b|in function:? [^:]*)");
    return std::regex_replace(message.split('\n').first.take_front(300).str(), noise, "_");
}

} // namespace

void quit(const Twine &why)
{
    errs() << peer_name << ": " << why << "\n";
    exit(2);
}

void *map_shared(size_t size)
{
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        quit(Twine("cannot map memory: ") + strerror(errno));
    }
    return memory;
}

void start(const char *name, int argc, char **argv)
{
    peer_name = name;
    cl::HideUnrelatedOptions(options());
    if (!cl::ParseCommandLineOptions(argc, argv, "a peer of the coverage benchmark\n", &errs())) {
        exit(2);
    }
    if (std::error_code error = folder.empty() ? std::error_code() : sys::fs::create_directories(folder)) {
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

    shared = make_shared_with_children<Shared>();
    const char *why_not;
    auto on_hit = [](uint32_t position, const void *) { new_positions.push_back(position); };
    probed = matcher_install(dlopen(nullptr, RTLD_LAZY), seen, on_hit, exercise, nullptr, &why_not);
    if (!probed) {
        errs() << name << ": positions are not counted: " << why_not << "\n";
    }
    void *frame;
    backtrace(&frame, 1); /* loads the unwinder, which a signal handler must not do */
    started = std::chrono::steady_clock::now();
    cpu_seconds = -used_cpu_seconds();
}

bool has_time()
{
    return elapsed_seconds() < seconds;
}

void stop_clock()
{
    wall_seconds = elapsed_seconds();
    cpu_seconds += used_cpu_seconds();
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
    return flags;
}

void set_target(Module &module)
{
    module.setTargetTriple(triple());
    module.setDataLayout(machine->createDataLayout());
}

void compile(Module &module)
{
    emit(module);
    for (uint32_t position : new_positions) {
        shared->reached[position] = 1;
    }
    new_positions.clear();
}

void run_in_children(const std::function<bool(uint64_t)> &run_case,
                     const std::function<void(StringRef)> &on_failure)
{
    for (shared->current_case = 0;; shared->current_case++) {
        shared->error[0] = '\0';
        pid_t child = fork();
        if (child == 0) {
            prepare_child();
            for (alarm(hang_seconds); run_case(shared->current_case); alarm(hang_seconds)) {
                shared->current_case++;
            }
            _exit(0);
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            quit(Twine("cannot run a child: ") + strerror(errno));
        }
        if (status == 0) {
            return;
        }
        on_failure(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : shared->error);
    }
}

void count_run()
{
    shared->runs++;
}

void record_failure(StringRef ir, StringRef message)
{
    std::string key = normalize(message);
    unsigned count = ++failures_by_message[key];
    if (folder.empty() || count > files_per_message) {
        return;
    }
    std::string path = formatv("{0}/{1}-{2}-{3:x-16}-{4}.ll", folder.getValue(), peer_name, seed.getValue(),
                               xxh3_64bits(key), count);
    Error error = writeToOutput(path, [&](raw_ostream &file) {
        file << "; RUN: llc " << join(llc_flags(), " ") << " < %s\n; " << key << "\n" << ir;
        return Error::success();
    });
    if (error) {
        quit(toString(std::move(error)));
    }
}

void print_report()
{
    unsigned failures = 0, saved = 0;
    for (auto &[message, count] : failures_by_message) {
        failures += count;
        saved += folder.empty() ? 0 : std::min(count, files_per_message);
    }
    int64_t positions = std::count(std::begin(shared->reached), std::end(shared->reached), 1);
    outs() << json::Value(json::Object{
                  {"peer", peer_name},
                  {"triple", triple_name.getValue()},
                  {"cpu", cpu.getValue()},
                  {"features", features.getValue()},
                  {"seed", seed.getValue()},
                  {"seconds", wall_seconds},
                  {"cpu_seconds", cpu_seconds},
                  {"runs", shared->runs},
                  {"failures", failures},
                  {"messages", failures_by_message.size()},
                  {"saved", saved},
                  {"positions", probed ? json::Value(positions) : nullptr},
              })
           << "\n";
}

} // namespace peer
