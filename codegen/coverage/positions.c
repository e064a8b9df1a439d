/* Positions in SelectionDAG's matcher table, each with the instruction that reached it. */
#include "codegen/coverage/coverage.h"
#include "codegen/coverage/debugify.h"
#include "codegen/coverage/matcher.h"

#include "codegen/llvm.h"

G_STATIC_ASSERT(MATCHER_POSITIONS <= COVERAGE_OPCODES);

static void (*compile_sample)(const Target *target, bool is_measured);
static bool is_studying;

static void on_first_hit(uint32_t position, const void *node)
{
    if (is_studying) {
        debugify_study_node(node);
    }
    coverage_report((CoverageHit){position, coverage_current_function(), debugify_read(node)});
}

static void exercise_matcher(void *target)
{
    compile_sample(target, is_studying);
}

static const char *attach(const Target *target, void (*exercise)(const Target *target, bool is_measured))
{
    if (target_uses_global_isel(target)) {
        return "GlobalISel has no matcher table";
    }
    /* At -O0 FastISel would select the sample without the table. */
    Target optimizing = *target;
    optimizing.level = NULL;
    compile_sample = exercise;
    const char *why_not = NULL;
    is_studying =
        matcher_install(llvm.handle, coverage_seen, on_first_hit, exercise_matcher, &optimizing, &why_not);
    if (is_studying) {
        exercise_matcher(&optimizing);
    }
    is_studying = false;
    return why_not;
}

static void begin(LLVMModuleRef module)
{
    if (is_studying || debugify_can_be_read()) {
        debugify_apply(module);
    }
}

const CoverageSource coverage_matcher = {"matcher", "positions", 0, attach, begin};
