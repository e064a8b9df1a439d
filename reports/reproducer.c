#include "reports/reproducer.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINK_BYTES = 8000,
};

char *reproducer_explorer_link(const Case *one)
{
    g_autofree char *flags = target_command_line(&one->target);
    g_autoptr(json_t) state =
        json_pack("{s:[{s:i, s:s, s:o, s:[{s:s, s:o}]}]}", "sessions", "id", 1, "language", "llvm", "source",
                  json_text(one->ir), "compilers", "id", "llctrunk", "options", json_text(flags));
    char *json = json_dumps(state, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_autofree char *encoded = g_base64_encode((const guchar *)json, strlen(json));
    free(json);
    g_autofree char *escaped = g_uri_escape_string(encoded, "=", FALSE);
    return strlen(escaped) <= MAX_LINK_BYTES ? g_strconcat("https://godbolt.org/clientstate/", escaped, NULL)
                                             : NULL;
}

char *reproducer_force_option(const Case *one)
{
    const char *operation = json_get_text(one->witness, "force");
    g_autofree char *words =
        operation ? text_shell_join((char *[]){"--force", (char *)operation, NULL}) : NULL;
    return g_strconcat(words ? " " : "", words, NULL);
}

char *reproducer_lit_test(const Case *one)
{
    g_autofree char *plain_flags = target_command_line(&one->target);
    g_autofree char *flags = text_replace(plain_flags, "%", "%%");
    /* Nothing in the title may read as a directive of lit or FileCheck. */
    g_autofree char *title = text_replace(one->title, "(?<=[A-Z]{3})(?=[:.])|\\n", " ");
    /* Labels differ among back ends, but all print this comment. */
    g_autofree char *ir = syntax_defuse(one->ir);
    g_autofree char *body = text_replace(ir, "^define (?!private )[^@\\n]*@([\\w.]+)\\(.*\\n",
                                         "\\0; CHECK-LABEL: Begin function \\1{{$}}\n");
    bool has_checks = !g_str_equal(body, ir) && !strstr(flags, "-filetype=") && !strstr(flags, "-stop-") &&
                      target_is_verbose(&one->target);
    return g_strdup_printf("; RUN: llc %s < %%s%s\n\n; Used to fail: %s\n\n%s", flags,
                           has_checks ? " | FileCheck %s" : "", title, has_checks ? body : ir);
}
