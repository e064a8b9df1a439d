/*
 * The runtime routines that are written in IR: simple loops, and those that work on memory, which the host
 * cannot reach. There is only ever one thread.
 */
#include "values/native/service.h"

/* Runs STEP for each %i below SIZE. The accesses in it are volatile, lest the loop become a call again. */
#define EACH_BYTE(size, step)                                                                                \
    "br label %start\nstart:\n"                                                                              \
    "br label %test\n"                                                                                       \
    "test:\n"                                                                                                \
    "%i = phi $W [0, %start], [%next, %step]\n"                                                              \
    "%is_done = icmp eq $W %i, " size "\n"                                                                   \
    "br i1 %is_done, label %done, label %step\n"                                                             \
    "step:\n" step "%next = add $W %i, 1\n"                                                                  \
    "br label %test\n"                                                                                       \
    "done:\n"

#define MOVE(to, from, size)                                                                                 \
    EACH_BYTE(size, "%is_upward = icmp ult ptr " to ", " from "\n"                                           \
                    "%last = sub $W " size ", 1\n"                                                           \
                    "%mirrored = sub $W %last, %i\n"                                                         \
                    "%index = select i1 %is_upward, $W %i, $W %mirrored\n"                                   \
                    "%source = getelementptr i8, ptr " from ", $W %index\n"                                  \
                    "%place = getelementptr i8, ptr " to ", $W %index\n"                                     \
                    "%byte = load volatile i8, ptr %source\n"                                                \
                    "store volatile i8 %byte, ptr %place\n")
#define FILL(value, size)                                                                                    \
    EACH_BYTE(size, "%byte = trunc i32 " value " to i8\n"                                                    \
                    "%place = getelementptr i8, ptr %a, $W %i\n"                                             \
                    "store volatile i8 %byte, ptr %place\n")                                                 \
    "ret ptr %a"

/* An operation has %p and %q, which point to copies of %a and %b, and %size, which is $N but no constant. */
#define TRY_MOVE(intrinsic)                                                                                  \
    "call void @llvm." intrinsic "(ptr align $N %p, ptr align $N %q, i32 %size, i1 0)\n"                     \
    "%x = load volatile $I, ptr %p\n"                                                                        \
    "%r = icmp eq $I %x, %b"
#define TRY_FILL(value)                                                                                      \
    "call void @llvm.memset(ptr align $N %p, i8 " value ", i32 %size, i1 0)\n"                               \
    "%x = load volatile $I, ptr %p\n"                                                                        \
    "%r = icmp eq $I %x, " value

#define SAME(x, y, z, w)                                                                                     \
    "%first = icmp eq $I " x ", " y "\n%second = icmp eq $I " z ", " w "\n%r = and i1 %first, %second"

/* COMPUTATION gives %new from %old and %b. */
#define UPDATE(names, operation, computation)                                                                \
    {names, "U:pU",                                                                                          \
     "%old = atomicrmw " operation " ptr %p, $I %b seq_cst\n" computation "\n"                               \
     "%x = load volatile $I, ptr %p\n" SAME("%old", "%a", "%x", "%new"),                                     \
     .body = "%old = load $I, ptr %a\n" computation "\nstore $I %new, ptr %a\nret $I %old"}
#define FETCH(name, computation)                                                                             \
    UPDATE("__atomic_fetch_" name "_%n __sync_fetch_and_" name "_%n", name, computation)
#define CHOOSE(predicate) "%keeps = icmp " predicate " $I %old, %b\n%new = select i1 %keeps, $I %old, $I %b"

#define TRY_EXCHANGE                                                                                         \
    "%both = cmpxchg ptr %p, $I %a, $I %b seq_cst seq_cst\n"                                                 \
    "%again = cmpxchg ptr %p, $I %a, $I %a seq_cst seq_cst\n"                                                \
    "%stored = extractvalue {$I, i1} %both, 1\n"                                                             \
    "%x = extractvalue {$I, i1} %again, 0\n"                                                                 \
    "%is_right = icmp eq $I %x, %b\n"                                                                        \
    "%r = and i1 %stored, %is_right"
#define EXCHANGE(expected)                                                                                   \
    "%old = load $I, ptr %a\n"                                                                               \
    "%is_same = icmp eq $I %old, " expected "\n"                                                             \
    "%new = select i1 %is_same, $I %c, $I %old\n"                                                            \
    "store $I %new, ptr %a\n"

/* Counts the steps that it takes to make %a zero. */
#define COUNT(step)                                                                                          \
    "br label %test\n"                                                                                       \
    "test:\n"                                                                                                \
    "%x = phi $I [%a, %entry], [%rest, %step]\n"                                                             \
    "%n = phi i32 [0, %entry], [%next, %step]\n"                                                             \
    "%is_zero = icmp eq $I %x, 0\n"                                                                          \
    "br i1 %is_zero, label %done, label %step\n"                                                             \
    "step:\n" step "%next = add i32 %n, 1\n"                                                                 \
    "br label %test\n"                                                                                       \
    "done:\n"
/* On 11, which LLVM cannot know. */
#define TRY_COUNT(call, expected)                                                                            \
    "store volatile $I 11, ptr %p\n%x = load volatile $I, ptr %p\n%n = call $I @llvm." call "\n" expected

/* An access of any size, or one that is not aligned, passes its values in memory. */
#define TRY_UNALIGNED(access, x, y)                                                                          \
    "%before = load volatile i16, ptr %p\n%other = xor i16 %before, -1\n" access "\n"                        \
    "%after = load volatile i16, ptr %p\n%r = icmp eq i16 " x ", " y
#define BYTE(name, base, index)                                                                              \
    "%" name "_place = getelementptr i8, ptr " base ", $W " index "\n%" name                                 \
    " = load volatile i8, ptr %" name "_place\n"

const Recipe written_recipes[] = {
    {"__popcount%I2", "i:U", TRY_COUNT("ctpop($I %x)", "%r = icmp eq $I %n, 3"),
     .body = COUNT("%less = sub $I %x, 1\n%rest = and $I %x, %less\n") "ret i32 %n"},
    {"__clz%I2", "i:U",
     TRY_COUNT("ctlz($I %x, i1 1)",
               "%width = mul $I $N, 8\n%used = sub $I %width, %n\n%r = icmp eq $I %used, 4"),
     .body = COUNT("%rest = lshr $I %x, 1\n") "%width = mul i32 $N, 8\n%r = sub i32 %width, %n\nret i32 %r"},

    {"memcpy __aeabi_memcpy __aeabi_memcpy%n", "p:ppl", TRY_MOVE("memcpy"),
     .body = MOVE("%a", "%b", "%c") "ret ptr %a"},
    {"memmove __aeabi_memmove __aeabi_memmove%n", "p:ppl", TRY_MOVE("memmove"),
     .body = MOVE("%a", "%b", "%c") "ret ptr %a"},
    {"memset", "p:pil", TRY_FILL("-1"), .body = FILL("%b", "%c")},
    {"__aeabi_memset __aeabi_memset%n", "p:pli", TRY_FILL("-1"), .body = FILL("%c", "%b")},
    {"__aeabi_memclr __aeabi_memclr%n", "p:pl", TRY_FILL("0"), .body = FILL("0", "%b")},

    /* They ignore the last parameters, which give the ordering. */
    {"__atomic_load_%n", "U:p", "%x = load atomic $I, ptr %p seq_cst, align $N\n%r = icmp eq $I %x, %a",
     .body = "%x = load $I, ptr %a\nret $I %x"},
    {"__atomic_store_%n", ":pU",
     "store atomic $I %b, ptr %p seq_cst, align $N\n%x = load volatile $I, ptr %p\n%r = icmp eq $I %x, %b",
     .body = "store $I %b, ptr %a\nret void"},
    {"__sync_synchronize", ":", "fence seq_cst\n%r = icmp ne $I %a, %b", .body = "ret void"},
    UPDATE("__atomic_exchange_%n __sync_lock_test_and_set_%n", "xchg", "%new = or $I %b, 0"),
    FETCH("add", "%new = add $I %old, %b"),
    FETCH("sub", "%new = sub $I %old, %b"),
    FETCH("and", "%new = and $I %old, %b"),
    FETCH("or", "%new = or $I %old, %b"),
    FETCH("xor", "%new = xor $I %old, %b"),
    FETCH("nand", "%both = and $I %old, %b\n%new = xor $I %both, -1"),
    FETCH("min", CHOOSE("slt")),
    FETCH("max", CHOOSE("sgt")),
    FETCH("umin", CHOOSE("ult")),
    FETCH("umax", CHOOSE("ugt")),
    {"__sync_val_compare_and_swap_%n", "U:pUU", TRY_EXCHANGE, .body = EXCHANGE("%b") "ret $I %old"},
    {"__atomic_compare_exchange_%n", "b:ppU", TRY_EXCHANGE,
     .body = "%expected = load $I, ptr %b\n" EXCHANGE("%expected") "store $I %old, ptr %b\n"
                                                                   "%r = zext i1 %is_same to $W\nret $W %r"},
    {"__atomic_load", ":lpp",
     TRY_UNALIGNED("%old = load atomic i16, ptr %p seq_cst, align 1", "%old", "%before"),
     .body = MOVE("%c", "%b", "%a") "ret void"},
    {"__atomic_store", ":lpp",
     TRY_UNALIGNED("store atomic i16 %other, ptr %p seq_cst, align 1", "%after", "%other"),
     .body = MOVE("%b", "%c", "%a") "ret void"},
    {"__atomic_exchange", ":lppp",
     TRY_UNALIGNED("%old = atomicrmw xchg ptr %p, i16 %other seq_cst, align 1\n%back = xor i16 %old, -1",
                   "%after", "%back"),
     .body = EACH_BYTE("%a", BYTE("old", "%b", "%i") BYTE("new", "%c", "%i")
                                 BYTE("junk", "%d", "%i") "store volatile i8 %new, ptr %old_place\nstore "
                                                          "volatile i8 %old, ptr %junk_place\n") "ret void"},
    {"__atomic_compare_exchange", "b:lppp",
     TRY_UNALIGNED("%failed = cmpxchg ptr %p, i16 %other, i16 0 seq_cst seq_cst, align 1\n"
                   "%old = extractvalue {i16, i1} %failed, 0\n"
                   "%both = cmpxchg ptr %p, i16 %old, i16 %other seq_cst seq_cst, align 1\n"
                   "%stored = extractvalue {i16, i1} %both, 1\n%x = select i1 %stored, i16 %other, i16 %old",
                   "%after", "%x"),
     .body = "br label %compare\n"
             "compare:\n"
             "%j = phi $W [0, %entry], [%following, %compare]\n"
             "%was_same = phi i1 [true, %entry], [%is_same, %compare]\n" BYTE("old", "%b", "%j") BYTE(
                 "expected", "%c", "%j") "%agrees = icmp eq i8 %old, %expected\n"
                                         "%is_same = and i1 %was_same, %agrees\n"
                                         "%following = add $W %j, 1\n"
                                         "%is_last = icmp eq $W %following, %a\n"
                                         "br i1 %is_last, label %decide, label %compare\n"
                                         "decide:\n"
                                         "%to = select i1 %is_same, ptr %b, ptr %c\n"
                                         "%from = select i1 %is_same, ptr %d, ptr %b\n" MOVE(
                                             "%to", "%from", "%a") "%r = zext i1 %is_same to $W\nret $W %r"},
    {0},
};
