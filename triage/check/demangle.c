#include "triage/check/demangle.h"

#include "base/text.h"
#include "codegen/llvm.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static char *demangle_rust(const char *symbol)
{
    /* Since LLVM 17 it takes a std::string_view, which is passed as its two members. */
    char *(*by_view)(size_t, const char *) =
        dlsym(llvm.handle, "_ZN4llvm12rustDemangleESt17basic_string_viewIcSt11char_traitsIcEE");
    char *(*by_pointer)(const char *) = dlsym(llvm.handle, "_ZN4llvm12rustDemangleEPKc");
    return by_view ? by_view(strlen(symbol), symbol) : by_pointer ? by_pointer(symbol) : NULL;
}

/* libLLVM brings both demanglers: its own, and that of the C++ runtime. */
static void demangle_job(Job *job)
{
    char *(*itanium)(const char *, char *, size_t *, int *) = dlsym(llvm.handle, "__cxa_demangle");
    char *plain = g_str_has_prefix(job->input, "_R") ? demangle_rust(job->input)
                  : itanium                          ? itanium(job->input, NULL, NULL, NULL)
                                                     : NULL;
    g_string_append(job->output, plain ? plain : "");
    free(plain);
}

/* Rust's older scheme is that of C++, with a hash at the end and escapes for punctuation. */
static char *without_rust_escapes(const char *name)
{
    static const char *const escapes[][2] = {
        {"..", "::"},   {"$LT$", "<"},  {"$GT$", ">"},  {"$LP$", "("},  {"$RP$", ")"},  {"$C$", ","},
        {"$RF$", "&"},  {"$BP$", "*"},  {"$SP$", "@"},  {"$u20$", " "}, {"$u27$", "'"}, {"$u2b$", "+"},
        {"$u3b$", ";"}, {"$u3d$", "="}, {"$u5b$", "["}, {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"}};
    g_autofree char *bare = text_replace(name, "::h[0-9a-f]{16}$|(?:^|(?<=::))_(?=\\$)", "");
    GString *text = g_string_new(bare);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        g_string_replace(text, escapes[i][0], escapes[i][1], 0);
    }
    return g_string_free(text, FALSE);
}

char *demangle(Compiler *compiler, const char *symbol)
{
    if (!text_matches(symbol, "^_[ZR]")) {
        return g_strdup(symbol);
    }
    g_autoptr(GBytes) input = g_bytes_new(symbol, strlen(symbol));
    g_autoptr(Outcome) outcome = compiler_run(compiler, NULL, demangle_job, NULL, input, 0);
    const char *plain = outcome_text(outcome);
    return text_matches(plain, "::h[0-9a-f]{16}$") ? without_rust_escapes(plain)
                                                   : g_strdup(*plain ? plain : symbol);
}
