#include "codegen/frames.h"

#include "base/text.h"

char *frames_first_name(const char *backtrace)
{
    return backtrace ? text_capture(backtrace, "(?m)^#\\d+ +\\S+ (?:llvm::)?([^(\\n]+)") : NULL;
}

char *frames_path(const char *backtrace)
{
    g_autofree char *top = text_capture(backtrace, "\\A((?:.*\\n){0,3})");
    return text_replace(top, "(?m)^#\\d+ +\\S*(\\+0x\\w+).*\\n", "\\1");
}

char *frames_abridge(const char *backtrace)
{
    static const Rewrite rules[] = {
        {"(?m)^.* llvm::(?:SelectionDAGISel::SelectAllBasicBlocks|MachineFunctionPass::runOnFunction|"
         "FPPassManager::|legacy::)(?s:.*)",
         ""},
        {"(?m)(?<=\\w)\\(.*\\)(?: const)?$", ""},
    };
    return text_rewrite(backtrace, rules, G_N_ELEMENTS(rules));
}
