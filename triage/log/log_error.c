#include "triage/log/log_error.h"

#include "base/text.h"
#include "ir/type.h"

#include <stdlib.h>
#include <string.h>

/* Into llc's words. */
static const Rewrite dialects[] = {
    {"\\x1b\\[[\\d;]*[mK]|\\r", ""},
    {"(?:fatal )?error: error in backend: ", "LLVM ERROR: "},     /* clang */
    {"(?:ERROR: (?:LoadError: )*)?LLVM error: ", "LLVM ERROR: "}, /* Julia */
    /* What a driver, a build tool or a front end says besides. */
    {"^.*\\berror: (?:could not compile|aborting due|linker command|\\S+ frontend command failed|unable to "
     "execute command|process didn't exit|Segmentation fault|Aborted|Illegal instruction).*",
     ""},
};

/* Out of a message goes what depends on the rest of the function. */
static const Rewrite accidents[] = {
    {" \\(in function: .*| # D:\\d| \\[(?:ORD|ID)=\\d+\\]|, \\S+:\\d+(?::\\d+)?(?: @\\[.*)?$|, "
     "debug-location .*",
     ""},
    {"\\b(?:nsw|nuw|exact|disjoint|nneg|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept) ", ""},
    {" (?:from|into|on) %ir\\.[^,)]+|, (?:base)?align \\d+|, ![\\w.]+ [^,)]+", ""},
    {"\\bt\\d+(?::\\d+)?|%\\d+(?::\\w+)?", "t"},
};

/* llc's spelling of what a command line in the log may say. */
static const Rewrite flags[] = {
    {" --?(?:mtriple|triple|target)[= ](\\w+(?:\\.\\w+)*(?:-[\\w.-]+)?)(?!\\S)", "-mtriple="},
    {"\\bllc\\S* (?:.* )?--?march[= ]([\\w-]+)", "-march="},
    {"(?: --?|-C ?)(?:mcpu|target-cpu|offload-arch|cuda-gpu-arch|march(?==sm_|=gfx))[= "
     "](?!native|baseline)([\\w.-]+)",
     "-mcpu="},
    {"-C ?target-feature=([\\w.,+-]+)", "-mattr="},
    {"(?:-target-feature |--cuda-feature=)(\\+ptx\\d+)", "-mattr="},
    {" --?mattr[= ]([\\w.,+-]+)", "-mattr="},
    {" -O([0-3])\\b", "-O"},
};

/* Those of SelectionDAG ("v4f32") and of GlobalISel ("<4 x s32>"), outside names. */
static GPtrArray *value_types(const char *message)
{
    GPtrArray *types = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex("(?:llvm\\.|%ir\\.)[\\w.]+(*SKIP)(*FAIL)|, \\S+\\.\\w+:\\d+.*(*SKIP)(*FAIL)|"
                             "\\b(?:undef|poison|\\w*Constant\\w*|Register|\\w*Symbol|\\w*Address|\\w*"
                             "FrameIndex):\\w+(*SKIP)(*FAIL)|"
                             "<\\d{1,4} x [sp]\\d{1,4}>|\\b(?:(?:nx)?v\\d{1,4})?(?:[isp]|b?f)\\d{1,4}\\b"),
                  message, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_ptr_array_add(types, g_match_info_fetch(match, 0));
    }
    return types;
}

/* The value types, and the routine's name, which tells the type too. */
static char *type_key(const char *message)
{
    g_autoptr(GPtrArray) types = value_types(message);
    g_autofree char *joined = g_strjoinv(" ", (char **)types->pdata);
    g_autofree char *routine = text_capture(message, "(?:external symbol|built-in function) (\\S+)");
    return g_strconcat(joined, " ", routine, NULL);
}

/* A dump indents each node under its user. */
static char *operand_key(const char *log)
{
    return text_replace(log, "^  t\\d+: ([^\\s,]+).*\\n?|^.*\\n?", "\\1");
}

static bool agree(char *(*key)(const char *), const char *a, const char *b)
{
    g_autofree char *first = key(a);
    g_autofree char *second = key(b);
    return g_str_equal(first, second);
}

static char *word_key(const char *message)
{
    return text_rewrite(message, accidents, G_N_ELEMENTS(accidents));
}

/* Without a node's operands, how well its memory is known, and the names of the user's own things. */
static char *error_key(const char *message)
{
    g_autofree char *words = word_key(message);
    g_autofree char *node = text_replace(
        words, "^(Cannot select: t: \\S+ = (?:<<[^>]*>>|[\\w:.]+)(?:<.*?\\)[^<>]*>|\\[\\d+ -> \\d+\\])?).*",
        "\\1");
    return text_replace(node,
                        "\\b(?:dereferenceable|invariant|non-temporal|volatile) | (?:from|into|on) "
                        "(?:[%@`]|stack|unknown|constant)[^,)]*|"
                        "(?<![\\w.])[%@](?!llvm\\.)[\\w.$\"-]+|'[^']*'|(?<=call to function ).*|\\s+$",
                        "");
}

Likeness log_error_likeness(const LogError *logged, const Outcome *outcome)
{
    const Outcome *seen = logged->outcome;
    return !kind_is_failure(outcome->kind) || !g_str_equal(seen->signature, outcome->signature)
               ? LIKENESS_NONE
           : !agree(type_key, seen->message, outcome->message)  ? LIKENESS_OTHER_TYPES
           : !agree(error_key, seen->message, outcome->message) ? LIKENESS_SAME_TYPES
           : !agree(word_key, seen->message, outcome->message)  ? LIKENESS_SAME_ERROR
           : !agree(operand_key, seen->log, outcome->log)       ? LIKENESS_SAME_WORDS
                                                                : LIKENESS_SAME_OPERANDS;
}

static void add_ir_types(GPtrArray *types, const char *value_type)
{
    static const struct {
        const char *names;
        const char *type;
    } floats[] = {{"f16 s16", "half"},
                  {"bf16 s16", "bfloat"},
                  {"f32 s32", "float"},
                  {"f64 s64", "double"},
                  {"f128 s128", "fp128"}};
    g_autofree char *lanes = text_capture(value_type, "^(?:<|v|nxv)(\\d+)");
    g_autofree char *scalar = text_capture(value_type, "((?:[isp]|b?f)\\d+)>?$");
    unsigned number = strtoul(scalar + strcspn(scalar, "0123456789"), NULL, 10);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    if (*scalar == 'p' || (strchr("is", *scalar) && number)) {
        g_ptr_array_add(elements, (gpointer)(*scalar == 'p' ? type_pointer(number) : type_integer(number)));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(floats); i++) {
        if (text_has_word(floats[i].names, scalar)) {
            g_ptr_array_add(elements, (gpointer)type_of(floats[i].type));
        }
    }
    for (guint i = 0; i < elements->len; i++) {
        const Type *type = elements->pdata[i];
        type = lanes && *lanes != '0'
                   ? type_format("<%s%s x %s>", *value_type == 'n' ? "vscale x " : "", lanes, type->text)
                   : type;
        if (type && !g_ptr_array_find(types, type, NULL)) {
            g_ptr_array_add(types, (gpointer)type);
        }
    }
}

/* A GPU's name says more than the triple on an offloading command line, which is the host's. */
static void infer_triple(Target *target, const Outcome *outcome)
{
    const char *cpu = target->cpu ? target->cpu : "";
    const char *gpu = g_str_has_prefix(cpu, "sm_") || g_str_has_prefix(outcome->pass, "NVPTX ")
                          ? "nvptx64-nvidia-cuda"
                      : g_str_has_prefix(cpu, "gfx") ? "amdgcn-amd-amdhsa"
                                                     : NULL;
    if (gpu && !target->architecture && (!target->triple || !backend_for_triple(target->triple)->is_gpu)) {
        target->triple = gpu;
    }
    /* Rust and Zig have names of their own for some architectures. */
    if (target->triple) {
        g_autofree char *riscv = text_replace(target->triple, "\\A(riscv\\d\\d)[a-z]\\w*", "\\1");
        g_autofree char *triple = text_replace(riscv, "\\Ax86-(?!64)", "i386-");
        target->triple = text_intern(triple);
    }
}

static Target read_target(const char *log, const Outcome *outcome)
{
    /* The last command is the innermost: clang's -cc1 after its driver. */
    const char *last = g_strrstr(log, "Program arguments:");
    g_autofree char *command =
        last ? g_strndup(last, strcspn(last, "\n"))
             : text_capture(log, "^(.*(?: --?m?triple| --?target| --cuda-gpu-arch| --offload-arch)[= ].*)");
    Target target = {0};
    for (size_t i = 0; command && i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *value = text_capture(command, flags[i].pattern);
        g_autofree char *flag = g_strconcat(flags[i].replacement, value, NULL);
        if (value) {
            target_apply_arguments(&target, (char *[]){flag, NULL}, NULL);
        }
    }
    infer_triple(&target, outcome);
    if (text_matches(outcome->message, "\\bG_[A-Z]")) {
        target.selector = SELECTOR_GLOBAL;
    }
    return target;
}

/* A build log may hold other programs' errors before that of the back end. */
static Outcome *read_error(const char *log)
{
    Outcome *first = outcome_from_log(log, strstr(log, "Running pass '") ? KIND_SIGNAL : KIND_OK, "a crash");
    const char *fatal = strstr(log, "LLVM ERROR: ");
    if (first->kind != KIND_DIAGNOSTIC || !fatal || text_matches(first->log, "in function |<unknown>:0:0")) {
        return first;
    }
    outcome_free(first);
    return outcome_from_log(fatal, KIND_FATAL, "");
}

LogError *log_error_read(const char *log)
{
    g_autofree char *plain = text_rewrite(log, dialects, G_N_ELEMENTS(dialects));
    g_autoptr(Outcome) outcome = read_error(plain);
    if (!kind_is_failure(outcome->kind)) {
        return NULL;
    }
    LogError *logged = g_new0(LogError, 1);
    logged->subject = text_capture(outcome->message, "(?:external symbol|built-in function) [\"'](\\w+)");
    if (!logged->subject) {
        logged->subject = text_capture(
            outcome->signature,
            "(?|\\b(llvm\\.[\\w.]*\\w)|(?:[Cc]annot select:|instruction:|available for) ([\\w:]+)$)");
    }
    logged->types = g_ptr_array_new();
    g_autoptr(GPtrArray) names = value_types(outcome->message);
    for (guint i = 0; i < names->len; i++) {
        add_ir_types(logged->types, names->pdata[i]);
    }
    logged->target = read_target(plain, outcome);
    logged->llvm = text_capture(plain, "(?:libLLVM(?:-|\\.so\\.)|LLVM version:? |\\bllc-)(\\d\\d)\\b");
    logged->outcome = g_steal_pointer(&outcome);
    return logged;
}

void log_error_free(LogError *logged)
{
    outcome_free(logged->outcome);
    g_free(logged->subject);
    g_ptr_array_unref(logged->types);
    g_free(logged->llvm);
    g_free(logged);
}
