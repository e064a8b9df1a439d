#include "triage/evidence/c_source.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    const Program *program;
    GString *head; /* typedefs and globals */
    GString *body;
    bool is_signed;
    bool has_conditions;
    bool is_possible;
} Writer;

/* $0 to $3 are operands, $T the result's type, $V the value in memory, $O the ordering and $P the predicate.
 */
static const struct {
    const char *operations;
    const char *code;
} spellings[] = {
    {"add fadd", "$0 + $1"},
    {"sub fsub", "$0 - $1"},
    {"mul fmul", "$0 * $1"},
    {"?div", "$0 / $1"},
    {"[su]rem", "$0 % $1"},
    {"frem", "__builtin_elementwise_fmod($0, $1)"},
    {"and", "$0 & $1"},
    {"or", "$0 | $1"},
    {"xor", "$0 ^ $1"},
    {"shl", "$0 << $1"},
    {"?shr", "$0 >> $1"},
    {"fneg", "-$0"},
    {"?cmp", "$0 $P $1"},
    {"select", "$0 ? $1 : $2"},
    {"freeze", "$0"},
    {"alloca", "($T)__builtin_alloca($0)"},
    {"extractelement", "$0[$1]"},
    {"insertelement", "($0[$2] = $1, $0)"},
    {"getelementptr", "(void *)((char *)$0 + $1)"},
    {"addrspacecast ptrtoint inttoptr", "($T)$0"},
    {"bitcast", "__builtin_bit_cast($T, $0)"},
    {"load", "*($V *)$0"},
    {"store", "*($V *)$1 = $0"},
    {"load?atomic", "__atomic_load_n(($V *)$0, $O)"},
    {"store?atomic", "__atomic_store_n(($V *)$1, $0, $O)"},
    {"atomicrmw?xchg", "__atomic_exchange_n(($V *)$0, $1, $O)"},
    {"atomicrmw?add atomicrmw?fadd", "__atomic_fetch_add(($V *)$0, $1, $O)"},
    {"atomicrmw?sub atomicrmw?fsub", "__atomic_fetch_sub(($V *)$0, $1, $O)"},
    {"atomicrmw*min", "__atomic_fetch_min(($V *)$0, $1, $O)"},
    {"atomicrmw*max", "__atomic_fetch_max(($V *)$0, $1, $O)"},
    {"atomicrmw?uinc_wrap", "__scoped_atomic_fetch_uinc(($V *)$0, $1, $O, __MEMORY_SCOPE_SYSTEM)"},
    {"atomicrmw?udec_wrap", "__scoped_atomic_fetch_udec(($V *)$0, $1, $O, __MEMORY_SCOPE_SYSTEM)"},
    {"llvm.memcpy.inline", "__builtin_memcpy_inline($0, $1, $2)"},
    {"llvm.memset.inline", "__builtin_memset_inline($0, $1, $2)"},
    {"llvm.memcpy", "__builtin_memcpy($0, $1, $2)"},
    {"llvm.memmove", "__builtin_memmove($0, $1, $2)"},
    {"llvm.memset", "__builtin_memset($0, $1, $2)"},
    {"llvm.prefetch", "__builtin_prefetch($0)"},
    {"llvm.ctlz", "__builtin_elementwise_clzg($0)"},
    {"llvm.cttz", "__builtin_elementwise_ctzg($0)"},
    {"llvm.abs llvm.fabs", "__builtin_elementwise_abs($0)"},
    {"llvm.bswap", "__builtin_bswapg($0)"},
    {"llvm.fmuladd", "$0 * $1 + $2"},
    {"llvm.is.fpclass", "__builtin_isfpclass($0, $1)"},
};

/* From another operation to the builtin that takes the same operands. */
static const Rewrite builtins[] = {
    {"^llvm\\.nvvm\\.", "__nvvm_"},
    {"^llvm\\.(frame|return)address", "__builtin_\\1_address"},
    {"^llvm\\.get\\.rounding", "__builtin_flt_rounds"},
    {"^llvm\\.set\\.rounding", "__builtin_set_flt_rounds"},
    {"^llvm\\.(read\\w+counter|thread\\.pointer|\\w*trap|(?:amdgcn|r600|mips|wasm|arm)\\..*)",
     "__builtin_\\1"},
    {"^llvm\\.vector\\.reduce\\.[suf]?(min|max|add|mul|and|or|xor)", "__builtin_reduce_\\1"},
    {"^llvm\\.ctpop", "llvm.popcount"},
    {"^llvm\\.[su](min|max|add\\.sat|sub\\.sat)$", "llvm.\\1"},
    {"^llvm\\.(\\w+(?:\\.sat)?)$", "__builtin_elementwise_\\1"},
    {"\\.", "_"},
};

static const char *scalar_name(Writer *writer, const Type *type)
{
    static const char *const names[][2] = {
        {"void", "void"},     {"half", "_Float16"},    {"bfloat", "__bf16"}, {"float", "float"},
        {"double", "double"}, {"fp128", "__float128"}, {"i8", "char"},       {"i16", "short"},
        {"i32", "int"},       {"i64", "long long"},    {"i128", "__int128"},
    };
    bool is_unsigned = type->kind == TYPE_INTEGER && (!writer->is_signed || type->bits == 1);
    if (type->bits == 1 && writer->has_conditions) {
        return "_Bool";
    }
    g_autofree char *name = type->kind == TYPE_INTEGER ? g_strdup_printf("_BitInt(%u)", type->bits) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(type->text, names[i][0])) {
            g_free(name);
            name = g_strdup(names[i][1]);
        }
    }
    writer->is_possible &= name != NULL;
    g_autofree char *whole = g_strconcat(is_unsigned ? "unsigned " : "", name, NULL);
    return text_intern(whole);
}

static const char *in_space(const char *name, unsigned address_space, const char *suffix)
{
    g_autofree char *text = address_space ? g_strdup_printf("%s __attribute__((address_space(%u)))%s", name,
                                                            address_space, suffix)
                                          : g_strconcat(name, suffix, NULL);
    return text_intern(text);
}

static const char *type_name(Writer *writer, const Type *type)
{
    if (type->kind == TYPE_POINTER) {
        return in_space("void", type->address_space, " *");
    }
    if (!type_is_vector(type)) {
        return scalar_name(writer, type);
    }
    g_autofree char *line =
        g_strdup_printf("typedef %s %s __attribute__((ext_vector_type(%u)));\n",
                        type->element->bits == 1 ? "_Bool" : scalar_name(writer, type->element),
                        type_mangled(type), type->count);
    if (!strstr(writer->head->str, line)) {
        g_string_append(writer->head, line);
    }
    writer->is_possible &= !type->is_scalable;
    return type_mangled(type);
}

static char *value_text(Writer *writer, const Instruction *instruction, unsigned index)
{
    static const Rewrite constants[] = {
        {"^splat \\(\\S+ (.*)\\)$", "\\1"}, {"^<(.*)>$", "{\\1}"},
        {"(?<=\\{|, )\\w+ ", ""},           {"\\b(?:poison|undef|null|zeroinitializer|false)\\b", "0"},
        {"\\btrue\\b|\\b0x\\w+", "1"},
    };
    if (index >= instruction->operand_count) {
        writer->is_possible = false;
        return g_strdup("");
    }
    g_autofree char *value = instruction_operand(instruction, index);
    if (text_matches(value, "\\A[%@][A-Za-z]\\w*\\z")) {
        return g_strconcat(*value == '@' ? "&" : "", value + 1, NULL);
    }
    g_autofree char *constant = text_rewrite(value, constants, G_N_ELEMENTS(constants));
    const Type *type = instruction->operands[index].type;
    writer->is_possible &= text_matches(constant, "\\A[-+\\d.e{}, ]+\\z");
    return type_is_vector(type) ? g_strdup_printf("(%s)%s", type_name(writer, type), constant)
                                : g_steal_pointer(&constant);
}

static const char *operator_of(const char *predicate)
{
    static const char *const operators[][2] = {
        {"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}};
    for (size_t i = 0; predicate && i < G_N_ELEMENTS(operators); i++) {
        if (g_str_has_suffix(predicate, operators[i][0])) {
            return operators[i][1];
        }
    }
    return ">=";
}

static const char *accessed_type(Writer *writer, const Instruction *instruction)
{
    bool is_store = instruction_is(instruction, "store");
    g_autofree char *name =
        g_strconcat(type_name(writer, is_store ? instruction->operands[0].type : instruction->type),
                    instruction->flags & FLAG_VOLATILE ? " volatile" : "", NULL);
    return in_space(name, instruction->operands[is_store].type->address_space, "");
}

static char *pattern_of(const Instruction *instruction)
{
    const char *operation = instruction->operation;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (text_has_glob(spellings[i].operations, operation)) {
            return g_strdup(spellings[i].code);
        }
    }
    if (text_has_glob("trunc ?ext fptrunc fpext fpto?i ?itofp", operation)) {
        return g_strdup(type_is_vector(instruction->type) ? "__builtin_convertvector($0, $T)" : "($T)$0");
    }
    if (instruction_is(instruction, "atomicrmw")) {
        return g_strdup_printf("__atomic_fetch_%s(($V *)$0, $1, $O)", strchr(operation, ' ') + 1);
    }
    if (instruction_is(instruction, "fence")) {
        return g_strdup_printf("__atomic_%s_fence($O)",
                               strstr(instruction->text, "singlethread") ? "signal" : "thread");
    }
    if (instruction_is(instruction, "shufflevector")) {
        g_autofree char *mask = instruction_operand(instruction, 2);
        g_autofree char *lanes = text_replace(mask, "[<>]|i32 ", "");
        g_autofree char *known = text_replace(lanes, "poison|undef", "-1");
        return text_matches(known, "\\A[-\\d, ]+\\z")
                   ? g_strdup_printf("__builtin_shufflevector($0, $1, %s)", known)
                   : NULL;
    }
    g_autofree char *name = text_rewrite(operation, builtins, G_N_ELEMENTS(builtins));
    if (!text_matches(name, "\\A__\\w+\\z") || instruction->operand_count > 10) {
        return NULL;
    }
    GString *call = g_string_append_c(g_string_new(name), '(');
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        g_string_append_printf(call, "%s$%u", i ? ", " : "", i);
    }
    return g_string_free(g_string_append_c(call, ')'), FALSE);
}

static void write_expression(Writer *writer, const Instruction *instruction)
{
    static const char *const orderings[] = {"RELAXED", "RELAXED", "RELAXED", "ACQUIRE",
                                            "RELEASE", "ACQ_REL", "SEQ_CST"};
    g_autofree char *pattern = instruction->type ? pattern_of(instruction) : NULL;
    writer->is_possible &= pattern != NULL;
    for (const char *at = pattern; writer->is_possible && *at; at++) {
        char code = *at == '$' ? *++at : '\0';
        g_autofree char *value = g_ascii_isdigit(code) ? value_text(writer, instruction, code - '0') : NULL;
        if (!code) {
            g_string_append_c(writer->body, *at);
        } else if (code == 'O') {
            g_string_append_printf(writer->body, "__ATOMIC_%s", orderings[instruction->ordering]);
        } else {
            g_string_append(writer->body, value         ? value
                                          : code == 'T' ? type_name(writer, instruction->type)
                                          : code == 'V' ? accessed_type(writer, instruction)
                                                        : operator_of(instruction->predicate));
        }
    }
}

static void write_declarator(Writer *writer, GString *text, const Type *type, const char *name)
{
    const char *spelt = type_name(writer, type);
    writer->is_possible &= text_matches(name, "\\A.[A-Za-z]\\w*\\z");
    g_string_append_printf(text, "%s%s%s", spelt, g_str_has_suffix(spelt, "*") ? "" : " ", name + 1);
}

static void write_statements(Writer *writer, const Block *block)
{
    const Instruction *end = block_terminator(block);
    for (guint i = 0; writer->is_possible && i < block->instructions->len; i++) {
        const Instruction *instruction = BLOCK_INSTRUCTION(block, i);
        bool is_returned = instruction->name && i + 2 == block->instructions->len && end->operand_count &&
                           instruction_operand_is(end, 0, instruction->name);
        if (instruction_is(instruction, "ret")) {
            g_autofree char *value = end->operand_count ? value_text(writer, end, 0) : NULL;
            g_string_append_printf(writer->body, value ? "  return %s;\n" : "%s", value ? value : "");
            return;
        }
        g_string_append(writer->body, is_returned ? "  return " : "  ");
        if (instruction->name && instruction->type && !is_returned) {
            write_declarator(writer, writer->body, instruction->type, instruction->name);
            g_string_append(writer->body, " = ");
        }
        write_expression(writer, instruction);
        g_string_append(writer->body, ";\n");
        i += is_returned;
    }
}

static void write_globals(Writer *writer)
{
    for (guint i = 0; i < writer->program->entities->len; i++) {
        const Entity *entity = writer->program->entities->pdata[i];
        if (entity->kind == ENTITY_GLOBAL) {
            const Global *global = &entity->global;
            const char *type = in_space(type_name(writer, global->type), global->address_space, "");
            writer->is_possible &= text_matches(entity->name, "\\A@[A-Za-z]\\w*\\z");
            g_string_append_printf(writer->head, "%s%s%s %s;\n", global->initializer ? "" : "extern ",
                                   global->is_thread_local ? "_Thread_local " : "", type, entity->name + 1);
        }
    }
}

char *c_source_of(const Program *program)
{
    const Function *function = program->functions->len == 1 ? PROGRAM_FUNCTION(program, 0) : NULL;
    if (!function || function->blocks->len != 1 || !FUNCTION_BLOCK(function, 0)->instructions->len) {
        return NULL;
    }
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Writer writer = {program, head, body, .is_possible = true};
    for (Place at = {0}; program_next(program, &at);) {
        const char *operation = at.instruction->operation;
        writer.has_conditions |= at.instruction->predicate || instruction_is(at.instruction, "select");
        writer.is_signed |=
            text_has_glob("sdiv srem ashr sext sitofp fptosi llvm.abs llvm.sm?? llvm.s???.sat atomicrmw?m??",
                          operation) ||
            (at.instruction->predicate && *at.instruction->predicate == 's');
    }
    write_globals(&writer);
    write_declarator(&writer, body, function->result, "@f");
    g_string_append(body, function->parameters->len ? "(" : "(void");
    for (guint i = 0; i < function->parameters->len; i++) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, i);
        write_declarator(&writer, g_string_append(body, i ? ", " : ""), parameter->type, parameter->name);
    }
    g_string_append(body, ") {\n");
    write_statements(&writer, FUNCTION_BLOCK(function, 0));
    return writer.is_possible ? g_strconcat(head->str, body->str, "}\n", NULL) : NULL;
}
