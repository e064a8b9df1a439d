/*
 * The arena is mapped in place of the library's code, and written through its second address. So a breakpoint
 * that one worker takes out is gone for every later worker, helper and lane, and no page is ever copied.
 */
#include "codegen/coverage/blocks.h"

#include "codegen/coverage/coverage.h"
#include "codegen/coverage/debugify.h"
#include "codegen/coverage/hook.h"
#include "codegen/coverage/x86.h"
#include "codegen/guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    MAX_FUNCTIONS = 1 << 22,
    MAX_CODE_BYTES = 1 << 29,
    MAX_PENDING = 1 << 19,
    BYTES_PER_FEATURE = 4,
    BREAKPOINT = 0xcc,
};

struct BlockArena {
    bool is_ready;
    ino_t inode; /* of the library, which may be rebuilt while a campaign runs */
    time_t modified;
    bool is_decoded[MAX_FUNCTIONS];
    alignas(PAGE) uint8_t code[MAX_CODE_BYTES];
};

static BlockArena *arena;

static void *map_shared(size_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

BlockArena *blocks_arena_new(void)
{
    return map_shared(sizeof(BlockArena));
}

void blocks_arena_free(BlockArena *unwanted)
{
    if (unwanted) {
        munmap(unwanted, sizeof *unwanted);
    }
}

void blocks_use_arena(BlockArena *wanted)
{
    arena = wanted;
}

#if defined(__x86_64__) && defined(__LP64__) && defined(__GLIBC__)

/* .eh_frame_hdr, in the one encoding that linkers use. Offsets are from its own address. */
typedef struct {
    uint8_t encodings[4];
    int32_t frames;
    uint32_t count;
    struct {
        int32_t start, description;
    } functions[];
} FunctionTable;

/* What the running compilation has reached. It outlives a worker that crashes. */
typedef struct {
    uint32_t count;
    uint32_t offsets[MAX_PENDING];
} Pending;

static const FunctionTable *table;
static uint8_t *code_start; /* at a page; the offsets here are from it */
static size_t code_size;
static const uint8_t *pristine;
static Pending *pending;
static struct sigaction earlier_action;

static size_t function_start(uint32_t index)
{
    return (const uint8_t *)table + table->functions[index].start - code_start;
}

static size_t function_size(uint32_t index)
{
    uint32_t words[4]; /* a length, a link, the start and the size */
    memcpy(words, (const uint8_t *)table + table->functions[index].description, sizeof words);
    return words[3];
}

static uint32_t function_at(size_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = table->count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(function_start(middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

static void arm_blocks(uint32_t function)
{
    size_t start = function_start(function);
    size_t end = MIN(start + function_size(function), code_size);
    bool starts_block = false;
    X86Step step;
    for (size_t at = start; at < end && x86_step(pristine + at, end - at, &step); at += step.length) {
        if (starts_block && !step.is_padding) {
            arena->code[at] = BREAKPOINT;
        }
        size_t target = at + step.length + step.distance;
        if (step.distance && target > start && target < end) {
            arena->code[target] = BREAKPOINT;
        }
        starts_block = step.ends_block || (starts_block && step.is_padding);
    }
}

static void report(size_t offset, const ucontext_t *context)
{
    CoverageHit hit = {COVERAGE_BLOCKS + offset / BYTES_PER_FEATURE % (COVERAGE_FEATURES - COVERAGE_BLOCKS)};
    const greg_t *registers = context->uc_mcontext.gregs;
    hit.function = coverage_current_function();
    hit.line = debugify_guess((const uintptr_t *)registers, REG_RSP, (const uintptr_t *)registers[REG_RSP]);
    coverage_report(hit);
    if (pending->count < MAX_PENDING) {
        pending->offsets[pending->count++] = offset;
    }
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(number, info, context);
    } else {
        sigaction(number, &earlier_action, NULL);
        raise(number);
    }
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    static volatile sig_atomic_t is_reporting; /* which runs a little of LLVM, and so may trap again */
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    size_t offset = (uintptr_t)*next - 1 - (uintptr_t)code_start;
    if (offset >= code_size || pristine[offset] == BREAKPOINT) {
        pass_on(number, info, context);
        return;
    }
    int saved_errno = errno;
    uint32_t function = function_at(offset);
    if (!arena->is_decoded[function]) {
        arena->is_decoded[function] = true;
        arm_blocks(function);
    }
    arena->code[offset] = pristine[offset];
    --*next;
    if (!is_reporting && coverage_is_recording()) {
        is_reporting = true;
        report(offset, context);
        is_reporting = false;
    }
    errno = saved_errno;
}

typedef struct {
    Dl_info library;
    off_t file_offset; /* of code_start */
} Search;

static int find_code(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    Search *search = context;
    if (!search->library.dli_fbase || object->dlpi_addr != (uintptr_t)search->library.dli_fbase) {
        return 0;
    }
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uint8_t *address = (uint8_t *)search->library.dli_fbase + part->p_vaddr;
        if (part->p_type == PT_GNU_EH_FRAME) {
            table = (const FunctionTable *)address;
        } else if (part->p_type == PT_LOAD && part->p_flags & PF_X && !code_start) {
            code_start = address - part->p_vaddr % PAGE;
            code_size = (address + part->p_filesz - code_start + PAGE - 1) / PAGE * PAGE;
            search->file_offset = (off_t)(part->p_offset - part->p_vaddr % PAGE);
        }
    }
    return 1;
}

/* Returns NULL, or why not. */
static const char *find_functions(Search *search)
{
    dladdr((void *)llvm.ContextCreate, &search->library);
    dl_iterate_phdr(find_code, search);
    if (!table || !code_start || memcmp(table->encodings, "\x01\x1b\x03\x3b", 4) != 0 || !table->count ||
        function_start(0) >= code_size || function_start(table->count - 1) >= code_size) {
        return "the library has no table of its functions";
    }
    /* Older linkers put data in the same segment. */
    size_t skipped = function_start(0) / PAGE * PAGE;
    size_t end = function_start(table->count - 1) + function_size(table->count - 1);
    code_size = MIN((end + PAGE - 1) / PAGE * PAGE, code_size) - skipped;
    code_start += skipped;
    search->file_offset += (off_t)skipped;
    return table->count > MAX_FUNCTIONS || code_size > MAX_CODE_BYTES ? "the library is too large" : NULL;
}

/* Returns NULL, or why not. Two helpers may do this at once, since both write the same. */
static const char *fill_arena(const Search *search)
{
    int file = open(search->library.dli_fname, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return "the library cannot be read";
    }
    pristine = mmap(NULL, code_size, PROT_READ, MAP_PRIVATE, file, search->file_offset);
    close(file);
    if (pristine == MAP_FAILED) {
        return "the library cannot be mapped";
    }
    if (!arena->is_ready) {
        memcpy(arena->code, pristine, code_size);
        for (uint32_t i = 0; i < table->count; i++) {
            arena->code[function_start(i)] = BREAKPOINT;
        }
        /* Each worker is to fault in only the pages that it runs. */
        madvise((void *)pristine, code_size, MADV_DONTNEED);
        madvise(arena->code, code_size, MADV_DONTNEED);
        arena->inode = status.st_ino;
        arena->modified = status.st_mtime;
        arena->is_ready = true;
    }
    return arena->inode == status.st_ino && arena->modified == status.st_mtime ? NULL
                                                                               : "the library has changed";
}

/* The pages are executable before they take the code's place, so a system that forbids that does no harm. */
static bool map_over_code(size_t start, size_t end)
{
    void *view = mremap(arena->code + start, 0, end - start, MREMAP_MAYMOVE);
    return view != MAP_FAILED && mprotect(view, end - start, PROT_READ | PROT_EXEC) == 0 &&
           mremap(view, end - start, end - start, MREMAP_MAYMOVE | MREMAP_FIXED, code_start + start) !=
               MAP_FAILED;
}

static bool is_attached;

static const char *attach(const Target *target, void (*exercise)(const Target *target, bool is_measured))
{
    (void)target, (void)exercise;
    Search search = {0};
    const char *why_not = arena ? find_functions(&search) : "they were not asked for";
    why_not = why_not ? why_not : fill_arena(&search);
    pending = why_not ? NULL : map_shared(sizeof *pending);
    if (!pending) {
        return why_not ? why_not : "memory is short";
    }
    /* It will not be interrupted by the timer, whose handler runs LLVM's code too. */
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaddset(&action.sa_mask, SIGPROF);
    sigaction(SIGTRAP, &action, &earlier_action);

    /* A page with a hook in it stays this process's own. */
    for (size_t start = 0, end = 0; start < code_size; start = end + PAGE) {
        for (end = start; end < code_size && !hook_is_within(code_start + end, PAGE); end += PAGE) {
        }
        if (end > start && !map_over_code(start, end)) {
            return "the system does not let a process change its code";
        }
    }
    is_attached = true;
    return NULL;
}

/* Only a compilation that succeeds uses up its blocks. */
static void begin(LLVMModuleRef module)
{
    if (!is_attached) {
        return;
    }
    while (pending->count) {
        arena->code[pending->offsets[--pending->count]] = BREAKPOINT;
    }
    if (!debugify_can_be_read()) {
        debugify_apply(module);
    }
}

static void end(const char *assembly, size_t size)
{
    (void)assembly, (void)size;
    if (is_attached) {
        pending->count = 0;
    }
}

const CoverageSource coverage_blocks = {"blocks", "blocks", COVERAGE_BLOCKS, attach, begin, end};

#else

static const char *attach(const Target *target, void (*exercise)(const Target *target, bool is_measured))
{
    (void)target, (void)exercise;
    return "breakpoints need x86-64 and glibc";
}

const CoverageSource coverage_blocks = {"blocks", "blocks", COVERAGE_BLOCKS, attach};

#endif
