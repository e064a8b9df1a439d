/* Gives a finished function debug information: a line for each instruction, and variables for its values. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"

/* The nodes that all share. */
static const char *const preamble[] = {
    "!llvm.dbg.cu = !{!0}",
    "!llvm.module.flags = !{!2, !3}",
    "!1 = !DIFile(filename: \"case.c\", directory: \"/\")",
    "!2 = !{i32 2, !\"Debug Info Version\", i32 3}",
    ("!4 = distinct !DISubprogram(name: \"f\", scope: !1, file: !1, line: 1, type: !5, spFlags: "
     "DISPFlagDefinition | DISPFlagOptimized, unit: !0)"),
    "!5 = !DISubroutineType(types: !6)",
    "!6 = !{}",
    "!7 = distinct !DILexicalBlock(scope: !4, file: !1, line: 2)",
};

enum {
    FIRST_FREE_NODE = 8
};

G_GNUC_PRINTF(3, 4) static unsigned add_node(Builder *builder, unsigned *count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *node = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strdup_printf("!%u = %s", *count, node);
    program_add_line(builder->program, line);
    return (*count)++;
}

/* A call of llvm.dbg.value or llvm.dbg.declare, which newer versions turn into a record as they read it. */
static Instruction *describe_value(Builder *builder, const Instruction *value, unsigned location,
                                   unsigned *count)
{
    GRand *random = builder->random;
    bool is_slot = instruction_is(value, "alloca");
    unsigned bits = MAX((type_bits(value->type) + 7) / 8 * 8, type_bits(value->type) ? 8U : 64U);
    bool is_fragment = !is_slot && random_percent(random, 20);
    unsigned type =
        add_node(builder, count, "!DIBasicType(name: \"t\", size: %u, encoding: DW_ATE_%s)",
                 is_fragment ? 2 * bits : bits, value->type->kind == TYPE_FLOAT ? "float" : "unsigned");
    unsigned variable =
        add_node(builder, count, "!DILocalVariable(name: \"x%u\", scope: !4, file: !1, line: 1, type: !%u)",
                 *count, type);
    g_autofree char *expression =
        is_fragment ? g_strdup_printf("DW_OP_LLVM_fragment, %u, %u", bits * random_below(random, 2), bits)
        : value->type->kind == TYPE_INTEGER && random_percent(random, 20)
            ? g_strdup("DW_OP_plus_uconst, 4, DW_OP_stack_value")
            : g_strdup("");
    const char *callee = is_slot ? "llvm.dbg.declare" : "llvm.dbg.value";
    g_autofree char *declaration = g_strdup_printf("declare void @%s(metadata, metadata, metadata)", callee);
    program_add_line(builder->program, declaration);
    g_autofree char *text =
        g_strdup_printf("call void @%s(metadata %s %s, metadata !%u, metadata !DIExpression(%s)), !dbg !%u",
                        callee, value->type->text, value->name, variable, expression, location);
    return instruction_new(NULL, text, builder->program->scope);
}

void builder_add_debug_info(Builder *builder)
{
    GRand *random = builder->random;
    Program *program = builder->program;
    Function *function = PROGRAM_FUNCTION(program, 0);
    if (builder->is_strict || !steering_allows_words(builder->generator->steering, "!dbg", random)) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(preamble); i++) {
        program_add_line(program, preamble[i]);
    }
    bool has_variables = random_percent(random, 85);
    add_node(builder, &(unsigned){0},
             "distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, emissionKind: %s)",
             has_variables ? "FullDebug" : "LineTablesOnly");
    add_node(builder, &(unsigned){3}, "!{i32 7, !\"Dwarf Version\", i32 %u}",
             builder->dialect->backend->level_feature ? 2 : 4 + random_below(random, 2));
    g_autofree char *suffix = g_strconcat(function->suffix, " !dbg !4", NULL);
    function->suffix = text_intern(suffix);

    unsigned count = FIRST_FREE_NODE;
    for (Place at = {0}; program_next(program, &at) && at.function == function;) {
        if (instruction_is_debug(at.instruction)) {
            continue;
        }
        unsigned line = random_below(random, 20);
        unsigned location = add_node(builder, &count, "!DILocation(line: %u, scope: !%u)", line,
                                     random_percent(random, 70) ? 4 : 7);
        g_autofree char *text = g_strdup_printf("%s, !dbg !%u", at.instruction->text, location);
        place_replace(program, &at, text);
        const Instruction *value = at.instruction;
        if (has_variables && value->name && instruction_stands_alone(value) &&
            !(value->flags & FLAG_MUSTTAIL) && !value->type->is_scalable && random_percent(random, 60)) {
            g_ptr_array_insert(at.block->instructions, (gint)at.index + 1,
                               describe_value(builder, value, location, &count));
        }
    }
}
