#include "codegen/signature.h"

#include "base/text.h"

static const Rewrite rules[] = {
    /* SelectionDAG: the node alone, and whether a memory access changes width. */
    {"^(Cannot select: )\\S+ \\S+ = (load|store)<.*, (?:any|s|z)?(ext|trunc) (?:from|to) .*", "\\1\\3\\2"},
    {"^(Cannot select: )\\S+ \\S+ = (<<[^>]*>>|[\\w:.]+).*", "\\1\\2"},
    /* GlobalISel: the opcode alone, and the intrinsic that it calls. */
    {" \\(in function: .*", ""},
    {"^([^:]*: ).*?\\bG_INTRINSIC\\w* .*?intrinsic\\(@([\\w.]+)\\).*", "\\1intrinsic %\\2"},
    {"^([^:]*: ).*?\\b(G_[A-Z_0-9]+).*", "\\1\\2"},
    {"^(cannot select: |unable to \\w+ instruction: |VReg has no regclass[^:]*: ).*? = (\\w+).*", "\\1\\2"},
    {"^(unable to translate instruction(?:: call)?).*", "\\1"},
    {"^(unable to lower \\w+).*", "\\1"},
    /* Which step of the type legalizer gives up depends on the type. */
    {"^(?:Do not|Don't) know how to (?:split|widen|scalarize|promote|expand|soften|soft promote) .*",
     "Do not know how to legalize this type"},
    {"\\b(?:seq_cst|acquire/release/acq_rel) ", ""},
    /* Names of functions and of runtime routines, which vary with the type. */
    {"^(Undefined external symbol|A call to built-in function) .*", "\\1"},
    {"(call to (?:variadic )?function|call from graphics shader of function|initializer for address space) "
     ".*",
     "\\1"},
    {"\\b(in function|for function|in) '[^']*'", "\\1 F"},
    {"(?<![\\w.])[%@](?!llvm\\.)(?:\"[^\"]*\"|[\\w.$-]+)", "%"},
    /* Types and numbers, outside the name of an intrinsic. */
    {"llvm\\.[\\w.]+(*SKIP)(*FAIL)|<(?:vscale x )?\\d+ x [^<>]+>|"
     "\\b(?:(?:nx)?v\\d+)?(?:[isp]|b?f)\\d+\\b|\\b(?:half|bfloat|float|double|fp128)\\b",
     "T"},
    {"llvm\\.[\\w.]+(*SKIP)(*FAIL)|#\\d+(*SKIP)(*FAIL)|(?<![\\w.])-?(?:0x[0-9a-fA-F]+|t?\\d+(?:\\.\\d+)?)\\b",
     "N"},
    {"\\s+$", ""},
};

char *signature_of_message(const char *message)
{
    return text_rewrite(message, rules, G_N_ELEMENTS(rules));
}

char *signature_without_position(const char *signature)
{
    return text_replace(signature, "(?:argument|operand|result) \\K#\\d+", "#N");
}
