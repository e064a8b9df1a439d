#include "values/native/driver.h"

#include "values/execute/executor.h"

/* Every access is volatile, and no wider than a pointer, so that little is asked of the back end. */
static const char text[] =
    "@__triage_mailbox = hidden global [$MAILBOX_SIZE x i8] zeroinitializer, align 16\n"
    "@call = internal global [4 x i32] zeroinitializer, align 16\n"
    /* The margins take stray accesses, which must not reach the driver's own data. */
    "@memory = internal global {[4096 x i8], [$BLOCK_LIMIT x i8], [4096 x i8]} zeroinitializer, "
    "align $ALIGNMENT\n"
    "@junk = internal global [2 x i32] [i32 -1515870811, i32 -1515870811], align 8\n"

    "define internal $WORD @system($WORD %file, ptr %data, $WORD %size, $WORD %number) noinline nounwind {\n"
    "  %address = ptrtoint ptr %data to $WORD\n"
    "  %result = call $WORD asm sideeffect \"$INSTRUCTION\", \"$REGISTERS,~{memory}\""
    "($WORD %file, $WORD %address, $WORD %size, $WORD %number)\n"
    "  ret $WORD %result\n"
    "}\n"

    "define internal void @transfer($WORD %file, ptr %data, $WORD %size, $WORD %number) noinline nounwind {\n"
    "  %moved = call $WORD @system($WORD %file, ptr %data, $WORD %size, $WORD %number)\n"
    "  %is_whole = icmp eq $WORD %moved, %size\n"
    "  br i1 %is_whole, label %done, label %stop\n"
    "stop:\n"
    "  call $WORD @system($WORD 0, ptr null, $WORD 0, $WORD $EXIT)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n"

    "define hidden void @__triage_ask(i32 %question) nounwind {\n"
    "  %slot = getelementptr i8, ptr @__triage_mailbox, i32 $MAILBOX_QUESTION\n"
    "  store volatile i32 %question, ptr %slot\n"
    "  call void @transfer($WORD $SOCKET, ptr @__triage_mailbox, $WORD $MAILBOX_SIZE, $WORD $WRITE)\n"
    "  call void @transfer($WORD $SOCKET, ptr @__triage_mailbox, $WORD $MAILBOX_SIZE, $WORD $READ)\n"
    "  ret void\n"
    "}\n"

    /* Zeros would hide a read of what was never written. */
    "define internal void @soil_stack($WORD %junk) noinline nounwind {\n"
    "entry:\n"
    "  %area = alloca [256 x $WORD]\n"
    "  br label %loop\n"
    "loop:\n"
    "  %index = phi $WORD [0, %entry], [%next, %loop]\n"
    "  %place = getelementptr $WORD, ptr %area, $WORD %index\n"
    "  store volatile $WORD %junk, ptr %place\n"
    "  %next = add $WORD %index, 1\n"
    "  %is_full = icmp eq $WORD %next, 256\n"
    "  br i1 %is_full, label %done, label %loop\n"
    "done:\n"
    "  ret void\n"
    "}\n"

    "define internal $WORD @field($WORD %index) noinline nounwind {\n"
    "  %place = getelementptr i32, ptr @call, $WORD %index\n"
    "  %narrow = load volatile i32, ptr %place\n"
    "  %wide = $WIDEN i32 %narrow to $WORD\n"
    "  ret $WORD %wide\n"
    "}\n"

    /* The further arguments soil the registers that a routine is likeliest to use. */
    "define internal void @invoke(ptr %block) noinline nounwind {\n"
    "  %address = call $WORD @field($WORD $ADDRESS)\n"
    "  %routine = inttoptr $WORD %address to ptr\n"
    "  %offset = call $WORD @field($WORD $SECOND)\n"
    "  %second = getelementptr i8, ptr %block, $WORD %offset\n"
    "  %w = load volatile $WORD, ptr @junk\n"
    "  call void @soil_stack($WORD %w)\n"
    "  %f = load volatile $FLOAT, ptr @junk\n"
    "  call void %routine(ptr %block, ptr %second, $WORD %w, $WORD %w, $WORD %w, $WORD %w, $WORD %w, $WORD "
    "%w, "
    "$FLOAT %f, $FLOAT %f, $FLOAT %f, $FLOAT %f, $FLOAT %f, $FLOAT %f, $FLOAT %f, $FLOAT %f)\n"
    "  ret void\n"
    "}\n"

    "define hidden void @$MAIN() nounwind {\n"
    "  call void @__triage_ask(i32 $MAY_I_START)\n"
    "  %block = getelementptr i8, ptr @memory, i32 4096\n"
    "  br label %loop\n"
    "loop:\n"
    "  call void @transfer($WORD $CALLS, ptr @call, $WORD $CALL_SIZE, $WORD $READ)\n"
    "  %size = call $WORD @field($WORD $BLOCK_SIZE)\n"
    "  call void @transfer($WORD $CALLS, ptr %block, $WORD %size, $WORD $READ)\n"
    "  call void @invoke(ptr %block)\n"
    "  call void @transfer($WORD $RESULTS, ptr %block, $WORD %size, $WORD $WRITE)\n"
    "  call void @transfer($WORD $RESULTS, ptr @call, $WORD $CALL_SIZE, $WORD $WRITE)\n"
    "  br label %loop\n"
    "}\n";

char *driver_text(const Platform *platform)
{
    const Kernel *kernel = platform->kernel;
    const struct {
        const char *name;
        int value;
    } numbers[] = {
        {"$MAILBOX_SIZE", MAILBOX_SIZE},
        {"$MAILBOX_QUESTION", MAILBOX_QUESTION},
        {"$MAY_I_START", QUESTION_MAY_I_START},
        {"$BLOCK_LIMIT", DRIVER_BLOCK_LIMIT},
        {"$ALIGNMENT", EXECUTOR_ALIGNMENT},
        {"$SOCKET", DRIVER_SOCKET},
        {"$CALLS", DRIVER_CALLS},
        {"$RESULTS", DRIVER_RESULTS},
        {"$CALL_SIZE", CALL_SIZE},
        {"$ADDRESS", CALL_ADDRESS},
        {"$BLOCK_SIZE", CALL_BLOCK_SIZE},
        {"$SECOND", CALL_SECOND},
        {"$READ", kernel->read},
        {"$WRITE", kernel->write},
        {"$EXIT", kernel->exit},
    };
    const char *const words[][2] = {
        {"$FLOAT", platform->may_lack_floats ? "i32" : "double"},
        {"$WORD", platform->word == 8 ? "i64" : "i32"},
        {"$WIDEN", platform->word == 8 ? "zext" : "bitcast"},
        {"$MAIN", kernel->start ? "__triage_main" : "_start"},
        {"$INSTRUCTION", kernel->instruction},
        {"$REGISTERS", kernel->registers},
    };
    GString *module = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *digits = g_strdup_printf("%d", numbers[i].value);
        g_string_replace(module, numbers[i].name, digits, 0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_string_replace(module, words[i][0], words[i][1], 0);
    }
    if (kernel->start) {
        g_string_append_printf(
            module, "module asm \".text\\0A.globl _start\\0A.type _start, @function\\0A.p2align 4\\0A%s\"\n",
            kernel->start);
    }
    return g_string_free(module, FALSE);
}
