#include "ir/instruction.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

/* Their second operand is written without its type. */
static const char paired[] =
    "add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor icmp fcmp";
static const char casts[] =
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr "
    "bitcast addrspacecast";
static const char terminators[] =
    "ret br switch indirectbr invoke callbr resume unreachable catchswitch catchret cleanupret";
static const char literals[] = "true false null none undef poison zeroinitializer";
static const char expressions[] =
    "splat getelementptr bitcast inttoptr ptrtoint ptrtoaddr addrspacecast trunc zext sext "
    "add sub mul shl xor and or select icmp ptrauth";

typedef struct {
    const char *text;
    GArray *operands;
    const Type *stated; /* the first type that has no value: what is loaded, or cast to */
} Reader;

/* The end of the value at `at`, or NULL if a word that is no value stands there. */
static const char *skip_value(const char *at)
{
    if (!g_ascii_isalpha(*at)) {
        return *at && strchr("%@<[{+-0123456789", *at) ? syntax_skip_term(at) : NULL;
    }
    if (at[1] == '"' || g_str_has_prefix(at + 1, "0x") || syntax_is_among(at, literals) ||
        syntax_is_word(at, "blockaddress")) {
        return syntax_skip_term(at);
    }
    if (syntax_is_among(at, "dso_local_equivalent no_cfi")) {
        return syntax_skip_term(syntax_skip_space(syntax_skip_term(at)));
    }
    if (!syntax_is_among(at, expressions)) {
        return NULL;
    }
    while (*at && *at != '(') {
        at = syntax_skip_space(syntax_skip_term(at));
    }
    return syntax_skip_term(at);
}

static const char *add_operand(Reader *reader, const Type *type, const char *start, const char *end)
{
    bool is_fixed =
        type->kind == TYPE_LABEL || type->kind == TYPE_METADATA || syntax_is_word(type->text, "token");
    Operand operand = {type, start - reader->text, end - start, is_fixed};
    g_array_append_val(reader->operands, operand);
    return end;
}

/* After a type: its attributes and value, if it has one. */
static const char *read_value(Reader *reader, const Type *type, const char *at)
{
    at = syntax_skip_space(at);
    if (type->kind == TYPE_METADATA) {
        return add_operand(reader, type, at, syntax_end_of_item(at));
    }
    while (g_ascii_isalpha(*at) && !skip_value(at)) {
        bool takes_number = syntax_is_word(at, "align");
        at = syntax_skip_space(syntax_skip_term(at));
        at = takes_number ? syntax_skip_space(syntax_skip_term(at)) : at;
    }
    const char *end = skip_value(at);
    if (!end) {
        reader->stated = reader->stated ? reader->stated : type;
        return at;
    }
    return add_operand(reader, type, at, end);
}

/* Reads typed values up to a closing bracket. A switch's list of cases is entered. */
static const char *read_operands(Reader *reader, const char *at, bool is_switch)
{
    while (*(at = syntax_skip_space(at)) && *at != ')' && *at != ']') {
        const Type *type = is_switch && *at == '[' ? NULL : type_parse(&at);
        at = type ? read_value(reader, type, at) : is_switch && *at == '[' ? at + 1 : syntax_skip_term(at);
    }
    return at;
}

static const Type *skip_to_type(const char **at)
{
    const Type *type = NULL;
    while (*(*at = syntax_skip_space(*at)) && !(type = type_parse(at))) {
        *at = syntax_skip_term(*at);
    }
    return type;
}

static void read_phi(Reader *reader, const char *at)
{
    reader->stated = skip_to_type(&at);
    while (reader->stated && *(at = syntax_skip_space(at)) == '[') {
        const char *value = syntax_skip_space(at + 1);
        const char *comma = add_operand(reader, reader->stated, value, syntax_end_of_item(value));
        const char *label = syntax_skip_space(comma + (*comma == ','));
        add_operand(reader, type_of("label"), label, syntax_skip_term(label));
        at = syntax_skip_term(at);
        at += *at == ',';
    }
}

static void read_call(Reader *reader, const char *at, Instruction *instruction)
{
    const Type *type = skip_to_type(&at);
    reader->stated = type && type->kind == TYPE_FUNCTION ? type->element : type;
    at = syntax_skip_space(at);
    if (*at == '@') {
        instruction->callee = g_strndup(at, syntax_skip_name(at) - at);
    }
    /* The arguments are in the first bracket that touches what is before it. */
    while (*at && !(*at == '(' && at[-1] != ' ')) {
        at = *at == '@' || *at == '%' ? syntax_skip_name(at) : syntax_skip_term(at);
    }
    at = *at ? read_operands(reader, at + 1, false) : at;
    while (*at && !syntax_is_word(at, "to")) {
        at = syntax_skip_space(syntax_skip_term(at));
    }
    read_operands(reader, at, true);
}

static const char *intrinsic_name(const char *callee, const Entity *declaration)
{
    if (declaration && declaration->intrinsic) {
        return declaration->intrinsic;
    }
    g_autofree char *base = text_replace(callee + 1, "(?:\\.(?:(?:nx)?v\\d+)?(?:[ip]|b?f)\\d+\\w*)+$", "");
    return text_intern(base);
}

static const char *find_operation(const Instruction *instruction, const char *after_opcode, Scope *scope)
{
    if (instruction->callee && g_str_has_prefix(instruction->callee, "@llvm.")) {
        return intrinsic_name(instruction->callee, scope_find(scope, instruction->callee));
    }
    const char *word = syntax_skip_space(after_opcode);
    bool is_update = instruction_is(instruction, "atomicrmw");
    if (!is_update && !syntax_is_word(word, "atomic")) {
        return instruction->opcode;
    }
    word = syntax_is_word(word, "volatile") ? syntax_skip_space(syntax_skip_term(word)) : word;
    g_autofree char *both = g_strdup_printf("%s %.*s", instruction->opcode, (int)strcspn(word, " "), word);
    return text_intern(both);
}

static const Type *extracted_type(const Instruction *instruction, Scope *scope)
{
    const Operand *aggregate = &instruction->operands[0];
    const Type *type = aggregate->type;
    char *at = instruction->text + aggregate->start + aggregate->length;
    while (type && at[0] == ',' && at[1] && g_ascii_isdigit(at[2])) {
        type = type_member(scope_resolve(scope, type), strtoul(at + 2, &at, 10));
    }
    return type;
}

static const Type *address_type(const Instruction *instruction)
{
    const Type *type = instruction->operands[0].type;
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        if (instruction->operands[i].type->kind == TYPE_VECTOR) {
            type = type_like(instruction->operands[i].type, type->scalar);
        }
    }
    return syntax_is_word(type->scalar->text, "ptr") ? type : NULL;
}

static const Type *result_type(const Instruction *instruction, const Type *stated, Scope *scope)
{
    const Operand *operands = instruction->operands;
    unsigned count = instruction->operand_count;
    if (instruction_is(instruction, "alloca")) {
        const char *at = instruction->text;
        while (*at && !syntax_is_word(at, ", addrspace")) {
            at = syntax_skip_term(at);
        }
        return type_pointer(*at ? strtoul(at + strlen(", addrspace("), NULL, 10) : 0);
    }
    if (count && instruction_is(instruction, "getelementptr")) {
        return address_type(instruction);
    }
    if (stated || !instruction->name || !count) {
        return stated || instruction->name ? stated : type_of("void");
    }
    const Type *first = operands[0].type;
    const Type *last = operands[count - 1].type;
    return text_has_word("icmp fcmp", instruction->opcode)          ? type_like(first, type_of("i1"))
           : text_has_word("select atomicrmw", instruction->opcode) ? last
           : instruction_is(instruction, "extractelement")          ? first->scalar
           : instruction_is(instruction, "shufflevector")           ? type_like(last, first->scalar)
           : instruction_is(instruction, "extractvalue")            ? extracted_type(instruction, scope)
           : instruction_is(instruction, "cmpxchg")                 ? type_format("{ %s, i1 }", last->text)
                                                                    : first;
}

static void mark_fixed(Instruction *instruction, const Type *stated, Scope *scope)
{
    const Entity *declaration = scope_find(scope, instruction->callee);
    bool indexes_struct =
        instruction_is(instruction, "getelementptr") && stated && strpbrk(stated->text, "%{");
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        bool is_constant = !instruction_operand_is_register(instruction, i);
        instruction->operands[i].is_fixed |=
            is_constant && ((declaration && i < 64 && (declaration->immediates >> i & 1)) ||
                            (i > 1 && (indexes_struct || instruction_is(instruction, "shufflevector"))) ||
                            (i > 0 && instruction_is(instruction, "switch")) ||
                            text_has_word("alloca landingpad", instruction->opcode));
    }
}

/* They stand between the opcode and the first type. */
static void read_flags(Instruction *instruction, const char *at)
{
    static const char *const names[] = {"nuw",      "nsw",      "nusw",    "exact",    "disjoint", "nneg",
                                        "samesign", "inbounds", "nnan",    "ninf",     "nsz",      "arcp",
                                        "contract", "afn",      "reassoc", "volatile", "atomic",   "weak"};
    while (g_ascii_isalpha(*(at = syntax_skip_space(at))) && !type_starts_with_keyword(at)) {
        unsigned flag = syntax_is_word(at, "fast") ? FLAG_FAST : 0;
        for (size_t i = 0; !flag && i < G_N_ELEMENTS(names); i++) {
            flag = *at == *names[i] && syntax_is_word(at, names[i]) ? 1U << i : 0;
        }
        const char *end = syntax_skip_term(at);
        if (!flag && g_str_has_suffix(instruction->opcode, "cmp")) {
            g_autofree char *predicate = g_strndup(at, end - at);
            instruction->predicate = text_intern(predicate);
        }
        instruction->flags |= flag;
        at = end;
    }
}

/* What follows the operands. */
static void read_tail(Instruction *instruction, Scope *scope)
{
    static const char *const orderings[] = {"",        "unordered", "monotonic", "acquire",
                                            "release", "acq_rel",   "seq_cst"};
    const Operand *last =
        instruction->operand_count ? &instruction->operands[instruction->operand_count - 1] : NULL;
    const char *tail = instruction->text + (last ? last->start + last->length : 0);
    if (instruction->callee && strchr(tail, ' ')) {
        instruction->flags |= attributes_find(scope, tail, "strictfp") ? FLAG_STRICTFP : 0;
    }
    for (; instruction_is_atomic(instruction) && *tail && !instruction->ordering;
         tail = syntax_skip_term(tail)) {
        for (Ordering ordering = ORDERING_UNORDERED; ordering <= ORDERING_SEQ_CST; ordering++) {
            instruction->ordering =
                syntax_is_word(tail, orderings[ordering]) ? ordering : instruction->ordering;
        }
    }
}

Instruction *instruction_new(const char *name, const char *text, Scope *scope)
{
    Instruction *instruction = g_rc_box_new0(Instruction);
    instruction->name = g_strdup(name);
    const char *at = instruction->text = g_strdup(text);
    instruction->flags = syntax_is_word(at, "musttail") ? FLAG_MUSTTAIL : 0;
    at = syntax_is_among(at, "tail musttail notail") ? syntax_skip_space(syntax_skip_term(at)) : at;
    g_autofree char *opcode = g_strndup(at, strcspn(at, " (,"));
    instruction->opcode = text_intern(opcode);
    at += strlen(opcode);

    Reader reader = {instruction->text, g_array_new(FALSE, FALSE, sizeof(Operand))};
    if (text_has_word("call invoke callbr", opcode)) {
        read_call(&reader, at, instruction);
    } else if (instruction_is(instruction, "phi")) {
        read_phi(&reader, at);
    } else if (text_has_word(paired, opcode)) {
        const char *rest = at;
        const Type *type = skip_to_type(&rest);
        for (int i = 0; type && i < 2; i++) {
            rest = syntax_skip_space(rest + (*rest == ','));
            rest = add_operand(&reader, type, rest, syntax_end_of_item(rest));
        }
    } else if (*opcode != '#') {
        read_operands(&reader, at, text_has_word("switch indirectbr catchswitch", opcode));
    }
    instruction->operand_count = reader.operands->len;
    instruction->operands = (Operand *)g_array_free(reader.operands, FALSE);
    instruction->operation = find_operation(instruction, at, scope);
    instruction->type = result_type(instruction, reader.stated, scope);
    mark_fixed(instruction, reader.stated, scope);
    read_flags(instruction, at);
    read_tail(instruction, scope);
    return instruction;
}

const Instruction *instruction_constant(const char *text)
{
    static GHashTable *made;
    made = made ? made : g_hash_table_new(g_str_hash, g_str_equal);
    Instruction *instruction = g_hash_table_lookup(made, text);
    if (!instruction) {
        instruction = instruction_new(NULL, text, NULL);
        g_hash_table_insert(made, instruction->text, instruction);
    }
    return instruction;
}

Instruction *instruction_ref(const Instruction *instruction)
{
    return g_rc_box_acquire((gpointer)instruction);
}

static void clear_instruction(gpointer data)
{
    Instruction *instruction = data;
    g_free(instruction->name);
    g_free(instruction->text);
    g_free(instruction->callee);
    g_free(instruction->operands);
}

void instruction_unref(Instruction *instruction)
{
    g_rc_box_release_full(instruction, clear_instruction);
}

char *instruction_operand(const Instruction *instruction, unsigned index)
{
    return g_strndup(instruction->text + instruction->operands[index].start,
                     instruction->operands[index].length);
}

bool instruction_operand_is_register(const Instruction *instruction, unsigned index)
{
    return instruction->text[instruction->operands[index].start] == '%';
}

bool instruction_operand_is(const Instruction *instruction, unsigned index, const char *value)
{
    const Operand *operand = &instruction->operands[index];
    return !strncmp(instruction->text + operand->start, value, operand->length) && !value[operand->length];
}

Instruction *instruction_with_operand(const Instruction *instruction, unsigned index, const char *value,
                                      Scope *scope)
{
    const Operand *operand = &instruction->operands[index];
    g_autofree char *text = syntax_splice(instruction->text, operand->start, operand->length, value);
    return instruction_new(instruction->name, text, scope);
}

Instruction *instruction_with_values(const Instruction *instruction, const char *name,
                                     const char *const *values)
{
    Instruction *copy = g_rc_box_new(Instruction);
    *copy = *instruction;
    copy->name = g_strdup(name);
    copy->callee = g_strdup(instruction->callee);
    copy->operands = g_memdup2(instruction->operands, instruction->operand_count * sizeof(Operand));
    size_t size = strlen(instruction->text) + 1;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        size += values[i] ? strlen(values[i]) : 0;
    }
    char *end = copy->text = g_malloc(size);
    const char *rest = instruction->text;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &copy->operands[i];
        const char *old = instruction->text + operand->start;
        end = mempcpy(end, rest, old - rest);
        rest = old + operand->length;
        operand->start = end - copy->text;
        operand->length = values[i] ? strlen(values[i]) : operand->length;
        end = mempcpy(end, values[i] ? values[i] : old, operand->length);
    }
    g_stpcpy(end, rest);
    return copy;
}

bool instruction_is(const Instruction *instruction, const char *opcode)
{
    return g_str_equal(instruction->opcode, opcode);
}

bool instruction_starts_paired(const char *text)
{
    return syntax_is_among(text, paired);
}

size_t instruction_code_length(const Instruction *instruction)
{
    const Operand *last =
        instruction->operand_count ? &instruction->operands[instruction->operand_count - 1] : NULL;
    const char *at = instruction->text + (last ? last->start + last->length : 0);
    while (*at && !g_str_has_prefix(at, ", !")) {
        at = syntax_skip_term(at);
    }
    return at - instruction->text;
}

bool instruction_is_terminator(const Instruction *instruction)
{
    return text_has_word(terminators, instruction->opcode);
}

bool instruction_is_debug(const Instruction *instruction)
{
    return *instruction->opcode == '#' || g_str_has_prefix(instruction->operation, "llvm.dbg.");
}

bool instruction_is_assembly(const Instruction *instruction)
{
    return text_has_word("call invoke callbr", instruction->opcode) &&
           text_matches(instruction->text, "\\A[^\"@]* asm [a-z ]*\"");
}

bool instruction_is_atomic(const Instruction *instruction)
{
    return text_has_word("atomicrmw cmpxchg fence", instruction->opcode) || instruction->flags & FLAG_ATOMIC;
}

bool instruction_is_self_contained(const Instruction *instruction)
{
    return !(instruction->flags & FLAG_STRICTFP) &&
           !text_matches(instruction->text, "[!#]|^\\w+(?: \\w+)* \\W*%");
}

const Type *instruction_find_type(const Instruction *instruction, bool (*test)(const Type *type))
{
    for (unsigned i = 0; i <= instruction->operand_count; i++) {
        const Type *type = i ? instruction->operands[i - 1].type : instruction->type;
        if (type && test(type)) {
            return type;
        }
    }
    return NULL;
}

bool instruction_stands_alone(const Instruction *instruction)
{
    return instruction->type && !instruction_is_terminator(instruction) &&
           !instruction_is_debug(instruction) &&
           !text_has_word("phi landingpad catchpad cleanuppad", instruction->opcode);
}

/* An overloaded intrinsic works on the types that its name spells out. */
static bool is_principal(const Instruction *instruction, const Type *type, bool may_be_pointer)
{
    if (!type || type->kind == TYPE_VOID || type->kind == TYPE_METADATA || type->kind == TYPE_LABEL ||
        (type->scalar->kind == TYPE_POINTER && !may_be_pointer)) {
        return false;
    }
    bool is_intrinsic = g_str_has_prefix(instruction->operation, "llvm.");
    g_autofree char *overloads = g_strdelimit(
        g_strdup(is_intrinsic ? instruction->callee + 1 + strlen(instruction->operation) : ""), ".", ' ');
    return !*overloads || text_has_word(overloads, type_mangled(type));
}

const char *instruction_types(const Instruction *instruction)
{
    const Type *result = instruction->type;
    if (instruction_is(instruction, "alloca")) {
        const char *at = instruction->text + strlen("alloca");
        const Type *allocated = skip_to_type(&at);
        return text_intern(allocated ? allocated->text : "void");
    }
    bool is_cast = text_has_word(casts, instruction->opcode);
    bool prefers_result = text_has_word("select load getelementptr", instruction->opcode);
    for (int pointers = is_cast || prefers_result; pointers <= 1; pointers++) {
        const Type *source = NULL;
        bool takes_result_type = false;
        for (unsigned i = 0; !prefers_result && i < instruction->operand_count; i++) {
            const Type *type = instruction->operands[i].type;
            takes_result_type |= type == result;
            source = source || !is_principal(instruction, type, pointers) ? source : type;
        }
        bool has_result = is_principal(instruction, result, pointers);
        bool is_overloaded = instruction->callee && g_str_has_prefix(instruction->operation, "llvm.") &&
                             instruction->callee[1 + strlen(instruction->operation)];
        if (source && has_result && (is_cast || (is_overloaded && !takes_result_type))) {
            g_autofree char *both = g_strconcat(source->text, " to ", result->text, NULL);
            return text_intern(both);
        }
        if (source || has_result) {
            return text_intern(source && !(has_result && takes_result_type) ? source->text : result->text);
        }
    }
    return text_intern(result ? result->text : "void");
}

char *instruction_shape(const Instruction *instruction)
{
    GString *shape = g_string_new(NULL);
    size_t copied = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!operand->is_fixed && operand->start > copied) {
            g_string_append_c(g_string_append_len(shape, instruction->text + copied, operand->start - copied),
                              '%');
            copied = operand->start + operand->length;
        }
    }
    return g_string_free(g_string_append_len(shape, instruction->text + copied,
                                             (gssize)(instruction_code_length(instruction) - copied)),
                         FALSE);
}
