#include "triage/oracle/validator.h"

#include "base/process.h"
#include "base/text.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TIMEOUT_MS = 120000
};

typedef struct {

    const char *tool;
    CompileFlags output;
    const char *options;
    const char *cpu_pattern; /* finds, in the output, the CPU to give as -arch */
    const char *lacks_cpu;   /* what it says of such a CPU that it does not know */
    const char *too_old;     /* what the tool says of a CPU, version or extension that it does not know */
} Validator;

static const Validator validators[] = {
    /* -c keeps the functions that no kernel calls. */
    {"ptxas", COMPILE_ASSEMBLY, "-c -O0 -o /dev/null", "(?m)^\\.target (\\w+)", "is not defined for option",
     "is not defined for option|Unsupported \\.version|32-[Bb]it .*(not|no longer) supported"},
    {"spirv-val", COMPILE_OBJECT, "", NULL, NULL,
     "Invalid SPIR-V binary version|Invalid capability operand|Invalid opcode|Invalid extended instruction "
     "import"},
};

/* ptxas checks PTX against its own .target, and takes that of a CPU it has dropped under any newer -arch. */
static char *oldest_known_cpu(const Validator *validator, const char *unknown)
{
    g_auto(ProcessResult) help = {0};
    g_autoptr(GMatchInfo) match = NULL;
    char *oldest = NULL;
    if (!process_run((char *[]){(char *)validator->tool, "--help", NULL}, NULL, TIMEOUT_MS, 0, &help, NULL)) {
        return NULL;
    }
    for (g_regex_match(text_regex("'(sm_\\d+)'"), help.output->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *cpu = g_match_info_fetch(match, 1);
        if (!oldest || strverscmp(cpu, oldest) < 0) {
            g_free(oldest);
            oldest = g_steal_pointer(&cpu);
        }
    }
    if (oldest && strverscmp(oldest, unknown) < 0) {
        g_clear_pointer(&oldest, g_free);
    }
    return oldest;
}

static bool run_tool(const Validator *validator, const Outcome *compiled, const char *cpu,
                     ProcessResult *result, GError **error)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("triage-XXXXXX", &path, error);
    if (fd < 0) {
        return false;
    }
    close(fd);

    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strdup_printf("%s %s %s%s %s", validator->tool, validator->options,
                                               cpu ? "-arch=" : "", cpu ? cpu : "", quoted);
    g_auto(GStrv) argv = NULL;
    bool has_run =
        g_shell_parse_argv(command, NULL, &argv, error) &&
        g_file_set_contents_full(path, outcome_text(compiled), (gssize)g_bytes_get_size(compiled->output),
                                 G_FILE_SET_CONTENTS_NONE, 0600, error) &&
        process_run(argv, NULL, TIMEOUT_MS, 0, result, error);
    g_unlink(path);
    return has_run;
}

bool validator_applies(const Target *target)
{
    return target_backend(target)->validator != NULL;
}

char *validator_find_obstacle(const Request *request)
{
    const char *tool = target_backend(&request->target)->validator;
    g_autofree char *program = tool ? g_find_program_in_path(tool) : NULL;
    return !tool      ? g_strdup_printf("%s has no validator", target_backend(&request->target)->name)
           : !program ? g_strdup_printf("%s could not validate it: not installed", tool)
                      : NULL;
}

static Outcome *answer(FailureKind kind, const Validator *validator, const char *reason)
{
    g_autofree char *message =
        g_strdup_printf("%s %s: %s", validator->tool,
                        kind == KIND_INVALID ? "could not validate it" : "rejects the output", reason);
    return outcome_new(kind, message);
}

Outcome *validator_examine(const Request *request, GBytes *module)
{
    const Validator *validator = validators;
    for (size_t i = 0; i < G_N_ELEMENTS(validators); i++) {
        bool is_its = g_str_equal(validators[i].tool, target_backend(&request->target)->validator);
        validator = is_its ? &validators[i] : validator;
    }
    Request writing = *request;
    writing.flags = validator->output;
    g_autoptr(Outcome) compiled = request_compile(&writing, module);
    if (compiled->kind != KIND_OK) {
        return g_steal_pointer(&compiled);
    }
    g_auto(ProcessResult) result = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *cpu =
        validator->cpu_pattern ? text_capture(outcome_text(compiled), validator->cpu_pattern) : NULL;
    bool has_run = run_tool(validator, compiled, cpu, &result, &error);
    g_autofree char *newer = has_run && cpu && strstr(result.errors->str, validator->lacks_cpu)
                                 ? oldest_known_cpu(validator, cpu)
                                 : NULL;
    if (newer) {
        process_result_clear(&result);
        has_run = run_tool(validator, compiled, newer, &result, &error);
    }
    if (!has_run || !WIFEXITED(result.status)) {
        return answer(KIND_INVALID, validator,
                      error              ? error->message
                      : result.timed_out ? "it took too long"
                                         : strsignal(WTERMSIG(result.status)));
    }
    if (result.status == 0) {
        return outcome_new(KIND_OK, "");
    }
    g_autofree char *log = g_utf8_make_valid(g_string_append(result.errors, result.output->str)->str, -1);
    g_autofree char *message = text_capture(log, "(?:error|fatal) *: +(?:line \\d+: |\\d+: )?(.+)");
    bool is_rejection =
        message && !text_matches(message, validator->too_old) &&
        !text_matches(
            message,
            "(?i)out of memory|memory allocation|(?:could not|cannot|unable to) (?:open|create|write)");
    return answer(is_rejection ? KIND_BAD_OUTPUT : KIND_INVALID, validator,
                  message ? message : "it failed without a message");
}
