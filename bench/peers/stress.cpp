/* A peer: LLVM 22's real llvm-stress and llc, one after the other so that they use one core.
 *
 *   cmake -B build -DTRIAGE_BENCH=ON && cmake --build build
 *   build/bench/peer-stress -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a --seconds 60 --seed 1 --modules DIR
 *
 * peer.h describes the options and the JSON line that it prints. */
#include "bench/peers/peer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <regex>

using namespace llvm;

namespace
{

/* Its own default of 100 spends most of the time on starting processes, and reaches less. */
cl::opt<unsigned> instructions("size", cl::desc("llvm-stress's --size (1000)"), cl::init(1000),
                               cl::cat(peer::options()));

struct TemporaryFile {
    SmallString<128> path;
    FileRemover remover;

    TemporaryFile()
    {
        if (std::error_code error = sys::fs::createTemporaryFile("peer-stress", "", path)) {
            peer::quit("cannot make a temporary file: " + error.message());
        }
        remover.setFile(path);
    }

    std::string read() const
    {
        auto buffer = MemoryBuffer::getFile(path);
        if (!buffer) {
            peer::quit(path + ": " + buffer.getError().message());
        }
        return (*buffer)->getBuffer().str();
    }

    void write(StringRef text) const
    {
        std::error_code error;
        raw_fd_ostream file(path, error);
        if (error) {
            peer::quit(path + ": " + error.message());
        }
        file << text;
    }
};

/* Runs one of LLVM's tools on `input`. Returns whether it succeeded; `output` gets all that it printed. */
bool run_tool(StringRef name, const std::vector<std::string> &flags, StringRef input, std::string &output)
{
    TemporaryFile from, to;
    from.write(input);
    std::string program = (LLVM_TOOLS_DIR "/" + name).str();
    std::vector<StringRef> arguments = {program, "-disable-symbolication"};
    append_range(arguments, flags);
    std::string error;
    bool not_started = false;
    int status = sys::ExecuteAndWait(program, arguments, std::nullopt, {from.path, to.path, to.path},
                                     peer::hang_seconds, peer::memory_limit_mb, &error, &not_started);
    if (not_started) {
        peer::quit(error);
    }
    output = to.read() + error;
    return status == 0;
}

/* llvm-stress knows no target, and AMDGPU would reject every module for its allocas' address space. */
std::string move_allocas_to_private_memory(StringRef ir)
{
    static const std::regex alloca_line(R"((%\w+) = (alloca .*))");
    std::string moved;
    for (StringRef line : split(ir, '\n')) {
        moved += line.contains("= alloca ")
                     ? std::regex_replace(line.str(), alloca_line,
                                          "$1.private = $2, addrspace(5)\n"
                                          "  $1 = addrspacecast ptr addrspace(5) $1.private to ptr")
                     : line.str();
        moved += '\n';
    }
    return moved;
}

std::string generate(uint32_t seed)
{
    std::string ir;
    if (!run_tool("llvm-stress", {"-seed=" + utostr(seed), "-size=" + utostr(instructions)}, "", ir)) {
        return "";
    }
    return peer::triple().isAMDGPU() ? move_allocas_to_private_memory(ir) : ir;
}

} // namespace

int main(int argc, char **argv)
{
    peer::start("stress", argc, argv);
    std::vector<std::string> flags = peer::llc_flags();
    flags.push_back("-o=/dev/null");
    for (uint64_t index = 0; peer::has_time(); index++) {
        std::string ir = generate(peer::seed_of_case(index));
        if (ir.empty()) {
            continue;
        }
        peer::keep(ir);
        std::string output;
        run_tool("llc", flags, ir, output);
    }
    peer::print_report();
}
