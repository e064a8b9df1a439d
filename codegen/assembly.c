#include "codegen/assembly.h"

#include "base/text.h"

enum {
    MAX_LINES = 200
};

char *assembly_abridge(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *kept = g_string_new(NULL);
    unsigned count = 0;
    for (char **line = lines; *line; line++) {
        g_autofree char *code = g_strchomp(text_replace(*line, "(?:^|\\s)(?://|[#;@!] |# ?--).*", ""));
        bool is_directive = text_matches(code, "^\\s*\\.(?!\\S+:|byte|short|[hx]?word|long|quad|[248]byte|"
                                               "half|zero|space|visible|func|entry|param)") ||
                            text_matches(code, "^[.$]L?func_end|^\\$tmp");
        if (*code && !is_directive && count++ < MAX_LINES) {
            g_string_append_printf(kept, "%s\n", code);
        }
    }
    if (count > MAX_LINES) {
        g_string_append_printf(kept, "(and %u more lines)\n", count - MAX_LINES);
    }
    return g_string_free(kept, FALSE);
}
