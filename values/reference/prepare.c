/* Turns a function into steps. Every instruction must be known, even one that is never reached. */
#include "values/reference/machine.h"
#include "values/reference/reference.h"

#include "base/text.h"
#include "ir/literal.h"

#include <string.h>

bool machine_refuse(Machine *machine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *reason = g_strconcat("the reference does not know ", what, NULL);
    machine->reason = machine->reason ? machine->reason : text_intern(reason);
    return false;
}

typedef struct {
    const char *plain;
    Preparer *prepare; /* NULL if it is not known */
    bool is_predicated, is_constrained;
} Meaning;

/* The instructions that have a vp or a constrained intrinsic of the same name. */
static const char shared_opcodes[] =
    "add sub mul sdiv udiv srem urem shl lshr ashr and or xor fadd fsub fmul fdiv "
    "frem fneg zext sext fptrunc fpext fptoui fptosi uitofp sitofp icmp fcmp select";

static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

static char *plain_name(const char *operation, Meaning *meaning)
{
    if (!g_str_has_prefix(operation, "llvm.")) {
        return g_strdup(operation);
    }
    const char *name = after(after(operation, "llvm."), "experimental.");
    meaning->is_predicated = g_str_has_prefix(name, "vp.");
    meaning->is_constrained = g_str_has_prefix(name, "constrained.");
    name = after(after(name, "vp."), "constrained.");
    name = g_str_equal(name, "fcmps") ? "fcmp" : name;
    if (meaning->is_predicated && text_has_word("trunc roundtozero", name)) {
        return g_strdup(*name == 't' ? "trunc" : "llvm.trunc");
    }
    bool is_opcode =
        (meaning->is_predicated || meaning->is_constrained) && text_has_word(shared_opcodes, name);
    return g_strconcat(is_opcode                           ? ""
                       : g_str_has_prefix(name, "reduce.") ? "llvm.vector."
                                                           : "llvm.",
                       name, NULL);
}

static Preparer *find_preparer(const Meaning *meaning)
{
    static const StepKind *const tables[] = {arithmetic_steps, vector_steps, memory_steps, flow_steps};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const StepKind *kind = tables[i]; kind->operations; kind++) {
            /* A space would part two globs. */
            g_autofree char *joined = g_strdelimit(g_strdup(meaning->plain), " ", '.');
            if (text_has_glob(kind->operations, joined)) {
                return kind->has_vp_form || !meaning->is_predicated ? kind->prepare : NULL;
            }
        }
    }
    return calculation_arity(meaning->plain) ? step_prepare_lanewise : NULL;
}

static const Meaning *meaning_of(const char *operation)
{
    static GHashTable *meanings;
    meanings = meanings ? meanings : text_table_new(NULL);
    Meaning *meaning = g_hash_table_lookup(meanings, operation);
    if (!meaning) {
        meaning = g_new0(Meaning, 1);
        g_autofree char *plain = plain_name(operation, meaning);
        meaning->plain = text_intern(plain);
        meaning->prepare = find_preparer(meaning);
        g_hash_table_insert(meanings, g_strdup(operation), meaning);
    }
    return meaning;
}

bool reference_knows_operation(const char *operation)
{
    return meaning_of(operation)->prepare != NULL;
}

bool reference_knows_metadata(const Instruction *instruction)
{
    g_auto(GStrv) pairs = literal_attachments(instruction);
    for (char **pair = pairs; *pair; pair += 2) {
        if (!contract_knows_metadata(*pair)) {
            return false;
        }
    }
    return !instruction_is_debug(instruction);
}

static bool has_lanes(const Type *type)
{
    return type->kind != TYPE_VOID && type->kind != TYPE_LABEL && type->kind != TYPE_METADATA;
}

Value *body_add_value(Body *body, const Type *type)
{
    unsigned count = has_lanes(type) ? lanes_count(type) : 0;
    Value *value = g_malloc0(sizeof *value + count * sizeof(Lane));
    *value = (Value){"", type, count};
    g_ptr_array_add(body->values, value);
    return value;
}

static const Type *spell_out(Machine *machine, const Type *type)
{
    const Type *plain = type && has_lanes(type) ? layout_spell_out(machine->program->scope, type) : type;
    if (plain && (!has_lanes(plain) || lanes_can_hold(plain))) {
        return plain;
    }
    machine_refuse(machine, "the type %s", type ? type->text : "of an instruction");
    return NULL;
}

static Value *define(Machine *machine, Body *body, const char *name, const Type *stated)
{
    const Type *type = spell_out(machine, stated);
    Value *value = type ? body_add_value(body, type) : NULL;
    if (value && name) {
        value->name = name;
        g_hash_table_insert(body->names, (gpointer)name, value);
    }
    return value;
}

static guint add_global(Machine *machine, const Entity *entity)
{
    size_t alignment = 0;
    g_autofree char *initializer = literal_initializer(entity, &alignment);
    const Type *type = initializer ? spell_out(machine, entity->global.type) : NULL;
    g_autofree Datum *contents = type && has_lanes(type) ? datum_new(NULL, type, NULL) : NULL;
    if (!contents || !lanes_read_constant(type, initializer, contents->lanes)) {
        return 0;
    }
    const Layout *layout = machine->rules.layout;
    Lane pointer =
        memory_add(machine->memory, (Object){layout_stride(layout, type),
                                             alignment ? alignment : layout_alignment(layout, type),
                                             entity->global.address_space, .is_constant = true});
    if (!memory_store(machine->memory, &pointer, type, 1, contents->lanes)) {
        return 0;
    }
    memory_object(machine->memory, pointer.object)->denied = ACCESS_WRITE;
    g_hash_table_insert(machine->globals, entity->name, GUINT_TO_POINTER(pointer.object));
    return pointer.object;
}

static bool read_constant(Machine *machine, const char *text, Value *value)
{
    if (*text == '@') {
        const Entity *entity = scope_find(machine->program->scope, text);
        guint object = GPOINTER_TO_UINT(g_hash_table_lookup(machine->globals, text));
        object = object || !entity ? object : add_global(machine, entity);
        if (object && value->type->kind == TYPE_POINTER) {
            *value->lanes = (Lane){.kind = LANE_EXACT, .object = object};
            return true;
        }
        return machine_refuse(machine, "what a global other than a plain constant holds");
    }
    if (!lanes_read_constant(value->type, text, value->lanes)) {
        return machine_refuse(machine, "a constant of type %s", value->type->text);
    }
    g_ptr_array_add(machine->constants, datum_new("", value->type, value->lanes));
    return true;
}

static Value *read_operand(Machine *machine, Body *body, const Instruction *instruction, unsigned index)
{
    g_autofree char *text = instruction_operand(instruction, index);
    const Type *type = spell_out(machine, instruction->operands[index].type);
    if (!type) {
        return NULL;
    }
    if (*text == '%') {
        Value *value = g_hash_table_lookup(body->names, text);
        return value && value->type == type ? value : NULL;
    }
    Value *value = body_add_value(body, type);
    return type->kind == TYPE_METADATA || (has_lanes(type) && read_constant(machine, text, value)) ? value
                                                                                                   : NULL;
}

static bool read_contract(Machine *machine, Contract *contract, const Type *type, const char *list)
{
    const char *unknown = contract_read(contract, machine->rules.layout, machine->program->scope, type, list);
    return !unknown || machine_refuse(machine, "the attribute %s", unknown);
}

static bool read_attributes(Machine *machine, Rules *rules, const char *list, unsigned *denied)
{
    const char *unknown = rules_apply_attributes(rules, machine->program->scope, list, denied);
    return !unknown || machine_refuse(machine, "the attribute %s", unknown);
}

static bool read_call(Machine *machine, const Body *body, Step *step)
{
    const Instruction *call = step->instruction;
    for (unsigned i = 0; i < call->operand_count; i++) {
        g_autofree char *attributes = literal_argument_attributes(call, i);
        if (!read_contract(machine, &step->contracts[i], step->operands[i]->type, attributes)) {
            return false;
        }
    }
    g_autofree char *prefix = literal_call_prefix(call);
    g_autofree char *suffix = literal_call_suffix(call);
    Rules rules = body->rules;
    bool is_known =
        read_contract(machine, &step->contracts[call->operand_count], step->result->type, prefix) &&
        read_attributes(machine, &rules, suffix, &step->denied);
    return is_known && rules.flags == body->rules.flags && rules.may_flush == body->rules.may_flush;
}

/* Takes the mask and the length of a vp intrinsic, or the modes of a constrained one, off its operands. */
static bool read_trailer(const Meaning *meaning, Step *step)
{
    if (meaning->is_predicated) {
        bool has_mask = !text_has_word("select llvm.merge", step->operation);
        if (step->operand_count < 3 || step->operands[step->operand_count - 1]->type->kind != TYPE_INTEGER) {
            return false;
        }
        step->length = step->operands[--step->operand_count];
        step->mask = has_mask ? step->operands[--step->operand_count] : NULL;
    }
    for (; meaning->is_constrained && step->operand_count; step->operand_count--) {
        g_autofree char *text = instruction_operand(step->instruction, step->operand_count - 1);
        g_auto(Literal) mode = literal_read(text);
        if (mode.kind != LITERAL_STRING ||
            !text_has_glob("fpexcept.* round.dynamic round.tonearest", mode.text)) {
            break;
        }
    }
    return true;
}

/* These stand for C's functions, and a target need not support them on a type that C's do not return. */
static bool has_foreign_result(const Machine *machine, const Step *step)
{
    unsigned bits = step->result->type->scalar->bits;
    return text_has_word("llvm.llrint llvm.llround", step->operation)
               ? bits != 64
               : text_has_word("llvm.lrint llvm.lround", step->operation) && bits != 32 &&
                     bits != 8 * layout_size(machine->rules.layout, type_pointer(0));
}

static bool prepare_step(Machine *machine, Body *body, Step *step)
{
    const Instruction *instruction = step->instruction;
    const Meaning *meaning = meaning_of(instruction->operation);
    if (!meaning->prepare) {
        return false;
    }
    step->operation = meaning->plain;
    if (has_foreign_result(machine, step)) {
        return machine_refuse(machine, "%s with a result that C's function does not have", step->operation);
    }
    step->flags = instruction->flags | body->rules.flags;
    step->operand_count = instruction->operand_count;
    step->operands = g_new0(Value *, instruction->operand_count);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        step->operands[i] = read_operand(machine, body, instruction, i);
        if (!step->operands[i]) {
            return false;
        }
    }
    step->contract_count = instruction->callee ? instruction->operand_count + 1 : 1;
    step->contracts = g_new0(Contract, step->contract_count);
    if (instruction->callee && !read_call(machine, body, step)) {
        return false;
    }
    if (!contract_read_metadata(&step->contracts[step->contract_count - 1], machine->program->scope,
                                instruction, &step->flags)) {
        return machine_refuse(machine, "some metadata on %s", instruction->operation);
    }
    machine->seed = machine->seed * 31 + g_str_hash(step->operation) + step->result->type->hash;
    return read_trailer(meaning, step) && meaning->prepare(machine, body, step);
}

static bool read_header(Machine *machine, Body *body)
{
    const Function *function = body->function;
    guint count = function->parameters->len;
    for (guint i = 0; i < count; i++) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, i);
        const Value *value = define(machine, body, parameter->name, parameter->type);
        if (!value || !has_lanes(value->type) ||
            !read_contract(machine, &body->contracts[i], value->type, parameter->attributes)) {
            return machine_refuse(machine, "such a parameter");
        }
    }
    body->result = spell_out(machine, function->result);
    return body->result && read_contract(machine, &body->contracts[count], body->result, function->prefix) &&
           read_attributes(machine, &body->rules, function->suffix, &body->denied) &&
           (!function->is_variadic || machine_refuse(machine, "variadic functions"));
}

static bool define_results(Machine *machine, Body *body)
{
    for (guint b = 0; b < body->function->blocks->len; b++) {
        const Block *block = FUNCTION_BLOCK(body->function, b);
        define(machine, body, block->label, type_of("label"))->first_step = body->steps->len;
        for (guint i = 0; i < block->instructions->len; i++) {
            const Instruction *instruction = BLOCK_INSTRUCTION(block, i);
            Step step = {.instruction = instruction,
                         .result = define(machine, body, instruction->name, instruction->type)};
            if (!step.result) {
                return false;
            }
            g_array_append_val(body->steps, step);
        }
    }
    return true;
}

Body *machine_prepare(Machine *machine, const Function *function)
{
    Body *body = g_hash_table_lookup(machine->bodies, function);
    if (body) {
        return body->is_ready || machine_refuse(machine, "recursion") ? body : NULL;
    }
    body = g_new(Body, 1);
    *body = (Body){function,
                   machine->rules,
                   .names = g_hash_table_new(g_str_hash, g_str_equal),
                   .values = g_ptr_array_new_with_free_func(g_free),
                   .contracts = g_new0(Contract, function->parameters->len + 1),
                   .steps = g_array_new(FALSE, FALSE, sizeof(Step))};
    g_hash_table_insert(machine->bodies, (gpointer)function, body);
    if (!read_header(machine, body) || !define_results(machine, body)) {
        return NULL;
    }
    for (guint i = 0; i < body->steps->len; i++) {
        Step *step = &g_array_index(body->steps, Step, i);
        if (!prepare_step(machine, body, step)) {
            const char *operation = step->instruction->operation;
            machine_refuse(machine, reference_knows_operation(operation) ? "this form of %s" : "%s",
                           operation);
            return NULL;
        }
    }
    body->is_ready = true;
    return body;
}

static void free_contracts(Contract *contracts, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        contract_clear(&contracts[i]);
    }
    g_free(contracts);
}

void body_free(Body *body)
{
    for (guint i = 0; i < body->steps->len; i++) {
        Step *step = &g_array_index(body->steps, Step, i);
        g_free(step->operands);
        free_contracts(step->contracts, step->contract_count);
        calculation_free(step->calculation);
        g_clear_pointer(&step->numbers, g_array_unref);
    }
    free_contracts(body->contracts, body->function->parameters->len + 1);
    g_array_unref(body->steps);
    g_ptr_array_unref(body->values);
    g_hash_table_unref(body->names);
    g_free(body);
}
