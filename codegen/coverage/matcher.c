/* SelectCodeCommon interprets a back end's matcher table. One hook at its entry notes where the table is,
 * and one at the load of each opcode marks the offset. Decoding proposes the loads that feed a jump table;
 * running LLVM decides which of them is the interpreter's. */
#include "codegen/coverage/matcher.h"

#if defined(__x86_64__) && defined(__LP64__) && defined(__GLIBC__)

#include <cpuid.h>
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <glib.h>

#include "codegen/coverage/hook.h"
#include "codegen/coverage/x86.h"

enum {
    LONGEST_DISPATCH = 24, /* instructions from the load to the jump */
};

/* Shared with the assembly below. */
#define SHARED __attribute__((used, visibility("hidden")))
SHARED const void *probe_node;
SHARED const uint8_t *probe_table;
SHARED uint32_t probe_table_size;
SHARED uint8_t *probe_seen;
SHARED uint64_t probe_strays; /* fetches too far from the table to have a position */
SHARED void probe_report(uint32_t position);
SHARED void probe_enter(void);
SHARED void probe_fetch(void);

static MatcherHit listener;

void probe_report(uint32_t position)
{
    int saved_errno = errno;
    listener(position, probe_node);
    errno = saved_errno;
}

_Static_assert(MATCHER_POSITIONS == 0x800000, "probe_fetch has the same limit");

/* probe_enter sees the arguments (this, node, table, size); probe_fetch has the opcode's address in rdi.
 * XSAVE's mask 0xe7 is x87, SSE, AVX and AVX-512, which fit in 3 KiB; its header must start out zero. */
__asm__("    .pushsection .text\n"
        "    .globl probe_enter, probe_fetch\n"
        "    .hidden probe_enter, probe_fetch\n"
        "probe_enter:\n"
        "    endbr64\n"
        "    mov %rsi, probe_node(%rip)\n"
        "    mov %rdx, probe_table(%rip)\n"
        "    mov %ecx, probe_table_size(%rip)\n"
        "    ret\n"
        "probe_fetch:\n"
        "    endbr64\n"
        "    pushfq\n"
        "    sub probe_table(%rip), %rdi\n"
        "    cmp $0x800000, %rdi\n"
        "    jae 2f\n"
        "    mov probe_seen(%rip), %rax\n"
        "    cmpb $0, (%rax,%rdi)\n"
        "    je 3f\n"
        "1:  popfq\n"
        "    ret\n"
        "2:  incq probe_strays(%rip)\n"
        "    jmp 1b\n"
        "3:  movb $1, (%rax,%rdi)\n"
        "    .irp r, rcx, rdx, rsi, r8, r9, r10, r11, rbp\n"
        "    push %\\r\n"
        "    .endr\n"
        "    mov %rsp, %rbp\n"
        "    sub $3072, %rsp\n"
        "    and $-64, %rsp\n"
        "    .irp at, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "    movq $0, \\at(%rsp)\n"
        "    .endr\n"
        "    mov $0xe7, %eax\n"
        "    xor %edx, %edx\n"
        "    xsave64 (%rsp)\n"
        "    call probe_report\n"
        "    mov $0xe7, %eax\n"
        "    xor %edx, %edx\n"
        "    xrstor64 (%rsp)\n"
        "    mov %rbp, %rsp\n"
        "    .irp r, rbp, r11, r10, r9, r8, rsi, rdx, rcx\n"
        "    pop %\\r\n"
        "    .endr\n"
        "    jmp 1b\n"
        "    .popsection\n");

static bool host_has_xsave(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSXSAVE);
}

/* The function's X86Instructions, or NULL unless every byte decodes. */
static GArray *decode_function(const uint8_t *start)
{
    Dl_info info;
    const Elf64_Sym *symbol = NULL;
    if (!dladdr1(start, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol || symbol->st_size == 0) {
        return NULL;
    }
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(X86Instruction));
    for (size_t at = 0; at < symbol->st_size;) {
        X86Instruction instruction;
        if (!x86_decode(start + at, symbol->st_size - at, &instruction)) {
            return NULL;
        }
        g_array_append_val(code, instruction);
        at += instruction.length;
    }
    return g_steal_pointer(&code);
}

/* Whether instruction `first` loads a byte that may decide an indirect jump, in the straight code after it.
 */
static bool feeds_jump_table(const GArray *code, size_t first)
{
    const X86Instruction *load = &g_array_index(code, X86Instruction, first);
    if (load->kind != X86_LOAD_BYTE || load->rip_relative || (load->rm & X86_RSP)) {
        return false;
    }
    unsigned derived = load->reg;
    for (size_t i = first + 1; i < code->len && i <= first + LONGEST_DISPATCH; i++) {
        const X86Instruction *next = &g_array_index(code, X86Instruction, i);
        if (next->kind == X86_JUMP_INDIRECT) {
            return next->rm & derived;
        }
        if (next->kind == X86_JUMP || next->kind == X86_CALL || next->kind == X86_STOP) {
            return false;
        }
        if ((next->reg | next->rm) & derived) {
            derived |= next->reg | (next->in_memory ? 0 : next->rm);
        }
    }
    return false;
}

static GArray *trace; /* of uint32_t: the positions of one exercise, in order */

static void add_to_trace(uint32_t position, const void *node)
{
    (void)node;
    g_array_append_val(trace, position);
}

static GArray *record_trace(void (*exercise)(void *), void *context)
{
    trace = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    listener = add_to_trace;
    probe_strays = 0;
    exercise(context);
    for (size_t i = 0; i < trace->len; i++) {
        probe_seen[g_array_index(trace, uint32_t, i)] = 0;
    }
    return g_steal_pointer(&trace);
}

/* Matching starts at 0, or straight in a case if the table opens with a switch on the node's opcode. A case
 * is its body's size (7 bits a byte, low bits first), two bytes of node opcode, and the body. */
static bool is_starting_position(uint32_t position)
{
    for (uint64_t at = 1; at < position;) {
        uint64_t size = 0;
        bool more = true;
        for (unsigned shift = 0; more && shift < 32 && at < position; shift += 7, at++) {
            size |= (uint64_t)(probe_table[at] & 0x7f) << shift;
            more = probe_table[at] & 0x80;
        }
        if (size == 0 || at + 2 == position) {
            return size != 0;
        }
        at += 2 + size;
    }
    return position == 0;
}

static bool trace_fits_table(const GArray *positions)
{
    for (size_t i = 0; i < positions->len; i++) {
        if (g_array_index(positions, uint32_t, i) >= probe_table_size) {
            return false;
        }
    }
    /* The shortest match has an opcode that checks and one that emits. */
    return probe_strays == 0 && positions->len >= 2 &&
           is_starting_position(g_array_index(positions, uint32_t, 0));
}

static bool passes_self_test(void (*exercise)(void *), void *context)
{
    g_autoptr(GArray) first = record_trace(exercise, context);
    if (!trace_fits_table(first)) {
        return false;
    }
    g_autoptr(GArray) second = record_trace(exercise, context);
    return first->len == second->len && memcmp(first->data, second->data, first->len * sizeof(uint32_t)) == 0;
}

/* Returns NULL, or why not. */
static const char *divert_fetch(const GArray *code, void (*exercise)(void *), void *context)
{
    const char *why_not = "SelectCodeCommon has no opcode fetch of a known form";
    for (size_t i = 0; i < code->len; i++) {
        Hook fetch;
        if (!feeds_jump_table(code, i) || !hook_place(&fetch, code, i, probe_fetch, &why_not)) {
            continue;
        }
        if (passes_self_test(exercise, context)) {
            return NULL;
        }
        hook_remove(&fetch);
        why_not = probe_table ? "no opcode fetch in SelectCodeCommon passed the self-test"
                              : "the self-test's module did not reach SelectionDAG's matcher";
    }
    return why_not;
}

/* Returns NULL, or why not. */
static const char *divert_matcher(void *library, uint8_t *seen, void (*exercise)(void *), void *context)
{
    if (probe_seen) {
        return "this process already has a probe";
    }
    if (!host_has_xsave()) {
        return "the processor has no XSAVE";
    }
    const uint8_t *start = dlsym(library, "_ZN4llvm16SelectionDAGISel16SelectCodeCommonEPNS_6SDNodeEPKhj");
    if (!start) {
        return "the library does not export SelectCodeCommon";
    }
    g_autoptr(GArray) code = decode_function(start);
    if (!code) {
        return "SelectCodeCommon has machine code that cannot be decoded";
    }
    const char *why_not = NULL;
    Hook entry;
    if (!hook_place(&entry, code, 0, probe_enter, &why_not)) {
        return why_not;
    }
    probe_seen = seen;
    probe_table = NULL;
    why_not = divert_fetch(code, exercise, context);
    if (why_not) {
        hook_remove(&entry);
        probe_seen = NULL;
    }
    return why_not;
}

bool matcher_install(void *library, uint8_t *seen, MatcherHit on_first_hit, void (*exercise)(void *),
                     void *context, const char **why_not)
{
    *why_not = divert_matcher(library, seen, exercise, context);
    if (*why_not) {
        return false;
    }
    listener = on_first_hit;
    return true;
}

#else

bool matcher_install(void *library, uint8_t *seen, MatcherHit on_first_hit, void (*exercise)(void *),
                     void *context, const char **why_not)
{
    (void)library, (void)seen, (void)on_first_hit, (void)exercise, (void)context;
    *why_not = "the hook needs x86-64 and glibc";
    return false;
}

#endif
