/* expand FILE OP[:TYPE]...: prints a module with those operations expanded.
 *
 *     cc expand.c $(pkg-config --cflags --libs isel-fallback) $(llvm-config --cflags --ldflags --libs) */
#include <isel_fallback.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <string.h>

static int print_report(const IselFallbackReport *report)
{
    int status = 0;
    const IselFallbackEntry *entry;
    for (size_t i = 0; (entry = isel_fallback_report_entry(report, i)); i++) {
        fprintf(stderr, "%s %s on %s (%zu): %s\n", entry->refusal ? "refused" : "replaced", entry->operation,
                entry->type, entry->count, entry->refusal ? entry->refusal : entry->expansion);
        status |= entry->refusal != NULL;
    }
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: expand FILE OP[:TYPE]...\n", stderr);
        return 2;
    }
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *text;
    if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &buffer, &text) ||
        LLVMParseIRInContext(context, buffer, &module, &text)) {
        fprintf(stderr, "%s: %s\n", argv[1], text);
        return 2;
    }

    IselFallbackRequest requests[argc];
    for (int i = 2; i < argc; i++) {
        requests[i - 2].operation = strtok(argv[i], ":");
        requests[i - 2].type = strtok(NULL, "");
    }
    IselFallbackReport *report = isel_fallback_expand(module, requests, argc - 2);
    int status = report ? print_report(report) : 2;
    isel_fallback_report_free(report);

    text = LLVMPrintModuleToString(module);
    fputs(text, stdout);
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
    return status;
}
