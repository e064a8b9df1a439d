/* The executor for NVPTX: an interpreter of one thread, which needs nothing installed. */
#include "base/text.h"
#include "values/execute/kinds.h"
#include "values/ptx/machine.h"
#include "values/ptx/parse.h"

static bool run(Executor *executor, const GPtrArray *pieces, GArray *routines, GError **error)
{
    (void)executor;
    (void)error;
    for (guint piece = 0; piece < pieces->len; piece++) {
        g_autoptr(PtxModule) module = ptx_parse(pieces->pdata[piece]);
        g_autoptr(PtxMachine) machine = ptx_machine_new(module);
        for (guint i = 0; i < routines->len; i++) {
            Routine *routine = &g_array_index(routines, Routine, i);
            if (routine->piece == piece) {
                ptx_machine_run(machine, routine);
            }
        }
    }
    return true;
}

/* Float arithmetic is the host's, so this looks for a host that flushes subnormals or rounds otherwise. */
static bool passes_self_test(void)
{
    static const char text[] = ".address_size 64 .func probe(.param .b64 a, .param .b64 b) {"
                               ".reg .b64 %a; .reg .f32 %f<4>; ld.param.b64 %a, [a];"
                               "add.rn.f32 %f0, 0f00000001, 0f00000002;"
                               "div.rn.f32 %f1, 0f3F800000, 0f40400000;"
                               "div.rn.f32 %f2, 0fBF800000, 0f40400000;"
                               "fma.rn.f32 %f3, 0f3F800001, 0f3F800001, 0fBF800002;"
                               "st.v4.f32 [%a], {%f0, %f1, %f2, %f3}; ret; }";
    static const guint32 expected[] = {3, 0x3eaaaaab, 0xbeaaaaab, 0x28800000};
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, sizeof text - 1);
    g_autoptr(PtxModule) module = ptx_parse(bytes);
    g_autoptr(PtxMachine) machine = ptx_machine_new(module);
    guint8 block[EXECUTOR_ALIGNMENT] = {0};
    Routine routine = {"probe", .block_size = sizeof block, .block_count = 1, .blocks = block};
    ptx_machine_run(machine, &routine);
    return routine.end == RUN_FINISHED && memcmp(block, expected, sizeof expected) == 0;
}

bool ptx_interpreter_serves(const Target *target)
{
    return target_backend(target) == backend_for_triple("nvptx64");
}

bool ptx_interpreter_open(Executor *executor, GError **error)
{
    executor->name = text_intern("the PTX interpreter");
    executor->is_emulator = true;
    executor->request.flags |= COMPILE_ASSEMBLY;
    executor->run = run;
    return passes_self_test() || error_set(error, "the PTX interpreter fails its self-test on this host");
}
