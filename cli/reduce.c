#include "cli/command.h"

#include "base/file.h"
#include "base/output.h"

#include "triage/input/source.h"
#include "triage/investigate.h"

#include <stdio.h>

static char *output_path;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output_path, "Write to OUT (default: standard output)",
     "OUT"},
    {0},
};

/* Bitcode has no RUN line, so it gets the triple, the CPU and the features. */
static bool write_case(const Failure *failure, GError **error)
{
    const char *path = output_path ? output_path : "-";
    g_autofree char *ir = program_text(failure->program);
    if (!file_has_suffix(path, ".bc")) {
        g_autofree char *text = case_file_text(&(Case){.target = failure->request.target,
                                                       .oracle = (char *)failure->outcome->oracle,
                                                       .witness = failure->outcome->witness,
                                                       .ir = ir});
        return output_write(path, OUTPUT_MODULE, text, -1, error);
    }
    g_autoptr(Outcome) written =
        compiler_write(failure->request.compiler, &failure->request.target, ir, true);
    g_autofree char *flags = target_command_line(&failure->request.target);
    if (written->kind != KIND_OK) {
        return error_set(error, "%s: %s", path, written->message);
    }
    fprintf(stderr, "%s: note: bitcode has no RUN line; it fails with %s\n", path, flags);
    return output_write(path, OUTPUT_MODULE, outcome_text(written), (gssize)g_bytes_get_size(written->output),
                        error);
}

static ExitStatus run(Options *options, GError **error)
{
    if (output_path && !output_check(output_path, OUTPUT_MODULE, error)) {
        return EXIT_ERROR;
    }
    Target chosen;
    Compiler *compiler =
        options_file_target(options, &chosen, error) ? options_compiler(options, &chosen, error) : NULL;
    g_autoptr(Source) source = compiler ? source_load(options->operands[0], compiler, &chosen, error) : NULL;
    Request request;
    if (!source || !source_request(source, compiler, options->oracles, &request, error)) {
        return EXIT_ERROR;
    }
    g_autoptr(GBytes) module = source_module(source);
    g_autoptr(Outcome) outcome = oracle_ask_bytes(&request, module);
    if (outcome->kind == KIND_INVALID) {
        return command_fail(error, "%s: %s", source->path, outcome->message);
    }
    g_autofree char *flags = target_command_line(&source->target);
    if (!kind_is_failure(outcome->kind)) {
        return compiler_is_sound(compiler, error)
                   ? command_fail(error, "%s: nothing to reduce: it compiles%s on LLVM %s with %s",
                                  source->path, request.oracles ? " and passes its oracles" : "",
                                  compiler_version(compiler), flags)
                   : EXIT_ERROR;
    }
    g_autoptr(Program) program = program_parse(source->text);
    g_autoptr(Failure) failure = failure_new(&request, program, outcome);
    bool repeats = investigate_reduce(failure, (ReduceOptions){.reduces_flags = true});
    if (!compiler_is_sound(compiler, error)) {
        return EXIT_ERROR;
    }
    if (!repeats) {
        return command_fail(error, "%s: failed once (%s), but not again in a fresh process", source->path,
                            outcome->message);
    }
    if (!write_case(failure, error)) {
        return EXIT_ERROR;
    }
    fprintf(stderr, "%s: from %u instructions to %u: %s\n", source->path, program_instruction_count(program),
            program_instruction_count(failure->program), failure->outcome->message);
    return EXIT_DONE;
}

const Command command_reduce = {"reduce",
                                "FILE",
                                1,
                                1,
                                "Minimize one failing module",
                                "The result fails in the same way as the module's first failure, and has a "
                                "RUN line.\n\nExample:\n  triage reduce crash.ll -o small.ll",
                                OPTIONS_COMPILER | OPTIONS_LLC | OPTIONS_TARGET | OPTIONS_FILES |
                                    OPTIONS_ORACLE,
                                entries,
                                run};
