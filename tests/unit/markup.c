/* Whatever the text, its Markdown notifies nobody and stays within its limit. */
#include "reports/markup.h"

#include "base/text.h"

#include <string.h>

static char *random_text(GRand *random, int pieces)
{
    static const char *const alphabet[] = {"@a", "#1", "`",  "``",  " ", " ",    "\\", "(",
                                           ")",  "x",  "\n", "<b>", "é", "gh-2", "."};
    GString *text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 0, pieces); i > 0; i--) {
        g_string_append(text, alphabet[g_rand_int_range(random, 0, G_N_ELEMENTS(alphabet))]);
    }
    return g_string_free(text, FALSE);
}

/* As CommonMark reads a line: an escape, or a run of backticks up to the next run of the same length. */
static char *outside_code(const char *line)
{
    return text_replace(line, "\\\\[\\\\`<]|(`+)(?!`).*?(?<!`)\\1(?!`)", " ");
}

static void test_prose(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        g_autofree char *text = random_text(random, 12);
        g_autoptr(GString) out = g_string_new(NULL);
        markup_prose(out, text);
        g_autofree char *plain = outside_code(out->str);
        if (text_matches(plain, "@\\w|#\\d|gh-\\d|<|\\n")) {
            g_error("'%s' became '%s'", text, out->str);
        }
    }
}

static void test_block(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 2000; i++) {
        g_autofree char *text = i % 2 ? random_text(random, 400) : g_strnfill(i, '`');
        g_autoptr(GString) out = g_string_new(NULL);
        markup_block(out, "llvm", text, 300);
        g_autofree char *fence = g_strndup(out->str, strspn(out->str, "`"));
        g_assert_cmpuint(out->len, <=, 300);
        g_assert_true(g_utf8_validate(out->str, -1, NULL));
        g_assert_true(strstr(out->str + strlen(fence), fence) == out->str + out->len - strlen(fence) - 2);
        g_assert_true(strstr(out->str, text) || strstr(out->str, "cut off"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prose", test_prose);
    g_test_add_func("/block", test_block);
    return g_test_run();
}
