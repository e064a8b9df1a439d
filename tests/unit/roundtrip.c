/* The IR-as-text layer gives back what it was given, whatever things are called. */
#include "base/text.h"
#include "codegen/compiler.h"
#include "codegen/module.h"
#include "ir/edit.h"

enum {
    ROUNDS = 150
};

/* Tn is a type, Gn a global and Vn a value or a label. K is an attribute's key, and S any string. */
static const char pattern[] =
    "module asm \"nop\"\nmodule asm \"nop\"\n"
    "%T0 = type { double, i32 }\n%T1 = type { %T0, [2 x %T0] }\n"
    "@G0 = addrspace(1) global %T1 zeroinitializer, section S\n"
    "@G1 = constant { ptr, ptr } { ptr blockaddress(@G3, %V7), ptr getelementptr (%T1, ptr @G1, i32 1) }\n"
    "@G2 = alias i32, ptr @G3\n"
    "define %T0 @G3(%T0 %V0, ptr byval(%T1) %V1, i32 %V2) K personality ptr @G4 {\n"
    "V3:\n  %V4 = alloca %T1, i32 %V2\n  %V5 = add nsw i32 %V2, %V2\n"
    "  switch i32 %V5, label %V6 [\n    i32 0, label %V7\n    i32 1, label %V7\n  ]\n"
    "V6:\n  %V8 = invoke %T0 %V1(%T0 %V0, i32 %V5) K [ \"x\"(i32 %V2) ]\n    to label %V7 unwind label %V9\n"
    "V7:\n  %V10 = phi %T0 [ %V0, %V3 ], [ %V0, %V3 ], [ %V8, %V6 ]\n"
    "  %V11 = getelementptr %T1, ptr %V4, i32 %V2, i32 1\n  %V12 = load %T0, ptr %V11, !nontemporal !0\n"
    "  call void asm sideeffect S, \"r\"(i32 %V5)\n  store %T0 %V12, ptr %V1\n  ret %T0 %V10\n"
    "V9:\n  %V13 = landingpad %T0\n    cleanup\n    catch ptr @G1\n  resume %T0 %V13\n}\n"
    "declare i32 @G4(...)\n!0 = !{i32 1}\n";

static const char *const words[] = {
    "",      "",       "",       "n.0",      "n.1", "nn.2", "a0",    "v0",  "v1",  "bb0",  "f",
    "entry", "type.0", "define", "cleanup",  "to",  "x[1]", "a, !b", "]",   "; c", "\\22", "\\E6\\97\\A5",
    "%0",    "@1",     "RUN",    "label %x", "{",   "a:",   "\\0A}", "\\5C"};

typedef struct {
    GRand *random;
    GHashTable *names; /* by placeholder */
    GHashTable *taken;
} Namer;

/* An empty name leaves it to be numbered. LLVM takes numbers with gaps, as long as they rise. */
static gboolean give_name(const GMatchInfo *match, GString *text, gpointer context)
{
    Namer *namer = context;
    g_autofree char *key = g_match_info_fetch(match, 0);
    const char *word = words[g_rand_int_range(namer->random, 0, G_N_ELEMENTS(words))];
    if (!key[1]) {
        g_string_append_printf(text, "\"k%s\"", word);
        return FALSE;
    }
    if (!g_hash_table_contains(namer->names, key)) {
        bool is_free = *word && g_hash_table_add(namer->taken, g_strdup_printf("%c%s", *key, word));
        bool may_be_numbered = !*word && !text_has_word("V7 V8 V9", key);
        g_hash_table_insert(namer->names, g_strdup(key),
                            may_be_numbered ? g_strdup(key + 1)
                                            : g_strdup_printf("\"%s\"", is_free ? word : key));
    }
    g_string_append(text, g_hash_table_lookup(namer->names, key));
    return FALSE;
}

static char *read_through_llvm(Compiler *compiler, const char *text)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(Outcome) outcome = compiler_run(compiler, NULL, module_read_job, NULL, input, 0);
    if (outcome->kind != KIND_OK) {
        g_error("%s\n%s", outcome->log, text);
    }
    return g_strdup(outcome_text(outcome));
}

static gboolean drop_name(const GMatchInfo *match, GString *text, gpointer context)
{
    g_autofree char *name = g_match_info_fetch(match, 0);
    (void)context;
    g_string_append(text, *name == '"' && !g_str_has_suffix(name, ":") ? name
                          : strchr("%@", *name)                        ? "_"
                                                                       : "");
    return FALSE;
}

/* LLVM prints the types in an order that depends on their names. */
static char *without_names(const char *text)
{
    const GRegex *names = text_regex(
        "^%.* = type .*|^(?:\"[^\"]*\"|[\\w.$-]+):|[%@](?:\"[^\"]*\"|[\\w.$-]+)|\"[^\"]*\"|;.*|\\s+");
    return g_regex_replace_eval(names, text, -1, 0, 0, drop_name, NULL, NULL);
}

static void test_round_trip(void)
{
    g_autoptr(Compiler) compiler = compiler_open("22", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        /* Where a block's address is taken, names are not tidied. */
        g_autofree char *shape = text_replace(pattern, "blockaddress\\(.*?\\)", round % 2 ? "\\0" : "null");
        g_autofree char *text = g_regex_replace_eval(text_regex("\\b(?:[TGV]\\d+|[KS])\\b"), shape, -1, 0, 0,
                                                     give_name, &(Namer){random, names, taken}, NULL);
        g_autofree char *printed = read_through_llvm(compiler, text);
        g_autofree char *expected = without_names(printed);
        g_autoptr(Program) program = program_parse(printed);
        g_assert_cmpuint(program_instruction_count(program), ==, 12);
        for (int is_tidy = 0; is_tidy <= 1; is_tidy++) {
            g_autofree char *ours = program_text(program);
            g_autofree char *again = read_through_llvm(compiler, ours);
            g_autofree char *actual = without_names(again);
            g_assert_cmpstr(actual, ==, expected);
            edit_tidy_names(program);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/program/round-trip", test_round_trip);
    return g_test_run();
}
