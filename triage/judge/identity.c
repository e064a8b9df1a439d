#include "triage/judge/identity.h"

#include "base/text.h"
#include "codegen/frames.h"
#include "codegen/signature.h"
#include "generator/build/extract.h"
#include "ir/resize.h"
#include "values/subject.h"

#include <string.h>

enum {
    ID_DIGITS = 12,
    MAX_TITLE_MESSAGE = 70,
    MAX_TITLE_OPERATIONS = 5,
    MAX_TYPED_OPERATIONS = 3,
};

static bool is_access(const Instruction *instruction)
{
    return text_has_word("load store", instruction->operation);
}

/* Whether a function that only returns its one argument of that type fails too. */
static bool fails_with_one_argument(const Failure *failure)
{
    g_autoptr(Program) program = program_copy(failure->program);
    Function *function = PROGRAM_FUNCTION(program, 0);
    g_array_set_size(function->parameters, 0);
    function_add_parameter(function, function->result, "", "%a0");
    g_autofree char *text = g_strdup_printf("ret %s %%a0", function->result->text);
    block_replace(FUNCTION_BLOCK(function, 0), 0, instruction_new(NULL, text, program->scope));
    g_autoptr(Outcome) outcome = failure_ask(failure, program, 0);
    return outcome->kind != KIND_OK;
}

static Culprit signature_culprit(const Failure *failure)
{
    const Function *function = PROGRAM_FUNCTION(failure->program, 0);
    guint count = function->parameters->len;
    if (function->result->kind != TYPE_VOID && (count < 2 || fails_with_one_argument(failure))) {
        return (Culprit){NULL, "ret", function->result->text};
    }
    return count ? (Culprit){NULL, "argument", FUNCTION_PARAMETER(function, count - 1)->type->text, NULL,
                             count > 1 ? count : 0}
                 : (Culprit){NULL, NULL, ""};
}

/* One operation among loads and stores is the culprit if they only get round a type that cannot be passed. */
static const Instruction *operation_among_accesses(const Failure *failure)
{
    const Instruction *found = NULL;
    for (Place at = {0}; program_next(failure->program, &at);) {
        if (at.function_index || at.block_index ||
            (found && !is_access(at.instruction) && !instruction_is(at.instruction, "ret"))) {
            return NULL;
        }
        found =
            is_access(at.instruction) || !instruction_stands_alone(at.instruction) ? found : at.instruction;
    }
    g_autoptr(Program) alone = found ? extract_instruction(failure->program, NULL, found,
                                                           target_backend(&failure->request.target), true)
                                     : NULL;
    g_autoptr(Outcome) outcome = alone ? failure_ask(failure, alone, 0) : NULL;
    return outcome && kind_is_failure(outcome->kind) ? found : NULL;
}

Culprit identity_find_culprit(const Failure *failure)
{
    const Entity *global = failure_lone_global(failure);
    if (global) {
        const char *keyword = global->global.keyword;
        return (Culprit){NULL, g_str_equal(keyword, "constant") ? "global" : keyword,
                         global->global.type->text, global};
    }
    if (failure->program->functions->len == 1 && program_instruction_count(failure->program) == 1) {
        return signature_culprit(failure);
    }
    const Instruction *instruction = failure_lone_instruction(failure);
    instruction = instruction ? instruction : operation_among_accesses(failure);
    return instruction ? (Culprit){instruction, instruction->operation, instruction_types(instruction)}
                       : (Culprit){NULL, NULL, ""};
}

/* The distinct operations, sorted, without those that only hold the rest together. */
static GPtrArray *sorted_operations(const Program *program)
{
    GPtrArray *operations = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (Place at = {0}; program_next(program, &at);) {
        if (!instruction_is(at.instruction, "ret") && !instruction_is_debug(at.instruction) &&
            !g_ptr_array_find(operations, at.instruction->operation, NULL)) {
            g_ptr_array_add(operations, (gpointer)at.instruction->operation);
        }
    }
    g_ptr_array_sort(operations, text_compare_pointed);
    return operations;
}

static bool names_nothing(FailureKind kind, const char *signature)
{
    return kind_is_silent(kind) || (kind == KIND_WRONG_CODE && !wrong_is_of_values(signature)) ||
           text_matches(signature, "know how to|^unsupported lib|^Undefined external|^Broken "
                                   "function|^unable to translate.*call|^A call to built-in");
}

char *identity_fold_key(const Target *target, const Outcome *outcome)
{
    g_autofree char *symptom = outcome_symptom(outcome);
    return outcome->site || !names_nothing(outcome->kind, outcome->signature)
               ? g_strdup_printf("%s %d %s", target_backend(target)->name, target_uses_global_isel(target),
                                 symptom)
               : NULL;
}

static bool has_one_lane(const Type *type)
{
    return type_is_vector(type) && type->count == 1 && !type->is_scalable;
}

/* GlobalISel takes a vector of one lane for a scalar. Where a back end does not, every operation on one
 * fails. */
static bool is_down_to_one_lane(const Failure *failure, const Culprit *culprit)
{
    if (!target_backend(&failure->request.target)->has_only_global_isel || !culprit->instruction ||
        !instruction_has_type(culprit->instruction, has_one_lane) ||
        (failure->outcome->kind != KIND_CANNOT_SELECT && failure->outcome->kind != KIND_LEGALIZE)) {
        return false;
    }
    g_autoptr(Program) wider = program_copy(failure->program);
    resize_vectors(wider, 1, 2);
    g_autoptr(Outcome) outcome = failure_ask(failure, wider, 0);
    return outcome->kind != KIND_INVALID && !outcome_same(outcome, failure->outcome);
}

static char *hash_key(const char *key)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strndup(hash, ID_DIGITS);
}

char *identity_id(const Failure *failure, const Culprit *culprit)
{
    if (is_down_to_one_lane(failure, culprit)) {
        g_autofree char *key = g_strdup_printf("%d\n%s\none lane", SIGNATURE_SCHEME,
                                               target_backend(&failure->request.target)->name);
        return hash_key(key);
    }
    const Outcome *outcome = failure->outcome;
    g_autoptr(GPtrArray) operations = sorted_operations(failure->program);
    g_autofree char *combination = g_strjoinv("+", (char **)operations->pdata);
    g_autofree char *objection = outcome_objection(outcome);
    /* A type that cannot be passed fails as an argument or as a result by chance. */
    const char *what = culprit->instruction                               ? culprit->operation
                       : culprit->operation && !culprit->global           ? "signature"
                       : names_nothing(outcome->kind, outcome->signature) ? combination
                       : objection                                        ? objection
                                                                          : "";
    /* With no message to go by, wrong code on unlike types is taken for unlike faults. */
    const char *types = outcome->kind == KIND_WRONG_CODE ? program_type_class(failure->program) : "";
    g_autofree char *key = g_strdup_printf(
        "%d\n%s\n%s\n%s\n%s\n%s%s", SIGNATURE_SCHEME, target_backend(&failure->request.target)->name,
        target_uses_global_isel(&failure->request.target) ? "global" : "dag", kind_name(outcome->kind),
        outcome->signature, what, types);
    return hash_key(key);
}

/* A name that has not been tidied is part of the cause. */
static char *subject_without_code(const Program *program)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_OTHER) {
            return g_strdup(*entity->name == '$' ? "comdat" : "module asm");
        }
    }
    const Function *function = program->functions->len ? PROGRAM_FUNCTION(program, 0) : NULL;
    return !function                           ? g_strdup("a module without code")
           : g_str_equal(function->name, "@f") ? g_strdup("an empty function")
                                               : g_strconcat("a function named ", function->name + 1, NULL);
}

static bool compiles_without_thread_local(const Failure *failure)
{
    g_autofree char *text = program_text(failure->program);
    g_autofree char *plain = text_replace(text, " thread_local(?:\\(\\w+\\))?(?= )", "");
    g_autoptr(Outcome) outcome = g_str_equal(text, plain) ? NULL : oracle_ask(&failure->request, plain);
    return outcome && outcome->kind == KIND_OK;
}

/* Where the operation only happens to be the one that uses a global, or returns a value. */
static char *subject_behind(const Failure *failure)
{
    const Outcome *outcome = failure->outcome;
    if (compiles_without_thread_local(failure)) {
        return g_strdup("thread-local storage");
    }
    g_autofree char *pointer =
        text_capture(outcome->message, "^Cannot select: .*= GlobalAddress<(ptr[^@]*?) @(?!llvm\\.)");
    if (pointer) {
        return g_strdup_printf("the address of a global (%s)", pointer);
    }
    return g_str_has_prefix(outcome->message, "Broken ") ? text_capture(outcome->log, "^  (ret [{[].*[]}]) ")
                                                         : NULL;
}

/* "trunc + zext on i8 to i1": the types are those of the first operation that computes. */
static char *subject_of_combination(const Program *program)
{
    g_autoptr(GPtrArray) operations = sorted_operations(program);
    if (!operations->len) {
        return subject_without_code(program);
    }
    const char *types = NULL;
    for (Place at = {0}; !types && program_next(program, &at);) {
        bool computes = !is_access(at.instruction) && instruction_stands_alone(at.instruction) &&
                        !text_has_word("alloca getelementptr", at.instruction->operation) &&
                        !backend_for_intrinsic(at.instruction->operation) && at.instruction->name;
        types =
            computes && operations->len <= MAX_TYPED_OPERATIONS ? instruction_types(at.instruction) : NULL;
    }
    if (operations->len > MAX_TITLE_OPERATIONS) {
        g_ptr_array_set_size(operations, MAX_TITLE_OPERATIONS);
        g_ptr_array_add(operations, "...");
    }
    g_autofree char *joined = g_strjoinv(" + ", (char **)operations->pdata);
    return types ? g_strdup_printf("%s (%s)", joined, types) : g_steal_pointer(&joined);
}

static char *subject_of(const Failure *failure, const Culprit *culprit)
{
    const Instruction *instruction = culprit->instruction;
    if (instruction && g_str_has_prefix(instruction->operation, "llvm.")) {
        return g_strdup(instruction->callee + 1);
    }
    if (instruction && instruction_is(instruction, "alloca") && instruction->operand_count &&
        instruction_operand_is_register(instruction, 0)) {
        return g_strdup("a dynamic stack allocation");
    }
    if (instruction && instruction_is_assembly(instruction)) {
        return g_strdup("inline assembly");
    }
    if (culprit->global && culprit->global->global.type->kind == TYPE_FUNCTION) {
        return g_strconcat(culprit->operation, " of a function", NULL);
    }
    if (culprit->position) {
        return g_strdup_printf("argument %u, of type %s", culprit->position, culprit->types);
    }
    if (culprit->operation) {
        return g_str_equal(culprit->types, "void")
                   ? g_strdup(culprit->operation)
                   : g_strconcat(culprit->operation, " ", culprit->types, NULL);
    }
    return subject_of_combination(failure->program);
}

static char *short_message(const Outcome *outcome)
{
    g_autofree char *objection = outcome_objection(outcome);
    g_autofree char *first = text_replace(objection ? objection : outcome->message,
                                          "(?:[.!](?: .*)?|: [%t]\\d.*|: call\\b.*| \\(in function.*)$", "");
    g_autofree char *plain = text_replace(first, "^\\S+ rejects the output: (?:\\[VUID\\S+ )?", "");
    if (g_utf8_strlen(plain, -1) <= MAX_TITLE_MESSAGE) {
        return g_steal_pointer(&plain);
    }
    g_autofree char *start = g_utf8_substring(plain, 0, MAX_TITLE_MESSAGE);
    return text_replace(start, "[ ,:]+\\S{0,20}$", "...");
}

static char *describe(const Outcome *outcome, const char *subject, bool is_combination)
{
    /* The node is worth naming if the operation does not already say it. */
    g_autofree char *node = text_capture(
        outcome->signature, "^(?:[Cc]annot select|unable to legalize instruction): (?!intrinsic)(.+)");
    g_autofree char *message = short_message(outcome);
    g_autofree char *function =
        g_str_has_prefix(outcome->pass, "Unnamed pass") ? frames_first_name(outcome->backtrace) : NULL;
    const char *place = function ? function : outcome->pass;
    const char *verb = outcome->kind == KIND_CANNOT_SELECT ? "Cannot select" : "Cannot legalize";
    switch (outcome->kind) {
    case KIND_CANNOT_SELECT:
    case KIND_LEGALIZE:
        if (node && is_combination) {
            return g_strdup_printf("%s %s from %s", verb, node, subject);
        }
        return node || outcome->kind == KIND_CANNOT_SELECT ? g_strdup_printf("%s %s", verb, subject)
                                                           : g_strdup_printf("%s: %s", subject, message);
    case KIND_WRONG_CODE:
        return g_str_equal(outcome->signature, WRONG_RESULT)
                   ? g_strdup_printf("Wrong code for %s", subject)
                   : g_strdup_printf("Wrong code (%s) for %s", outcome->signature, subject);
    case KIND_NO_LIBCALL:
        return g_strdup_printf("No library routine for %s", subject);
    case KIND_SIGNAL:
    case KIND_HANG:
    case KIND_OUT_OF_MEMORY:
        return g_strdup_printf("%s%s%s%s on %s",
                               outcome->kind == KIND_SIGNAL ? message
                               : outcome->kind == KIND_HANG ? "Hang"
                                                            : "Out of memory",
                               *place ? " in '" : "", place, *place ? "'" : "", subject);
    default:
        if (g_str_has_prefix(outcome->log, "$ ")) {
            return g_strdup_printf("Invalid output for %s: %s", subject, message);
        }
        if (text_matches(outcome->signature, "^Broken |^Found N machine code")) {
            return g_strdup_printf("%s error on %s: %s",
                                   *outcome->signature == 'B' ? "Verifier" : "Machine verifier", subject,
                                   message);
        }
        return strstr(message, subject) ? g_steal_pointer(&message)
                                        : g_strdup_printf("%s: %s", subject, message);
    }
}

char *identity_title(const Failure *failure, const Culprit *culprit)
{
    g_autofree char *behind = subject_behind(failure);
    g_autofree char *subject = subject_of(failure, culprit);
    g_autofree char *text =
        describe(failure->outcome, behind ? behind : subject, !behind && !culprit->operation);
    return g_strdup_printf("[%s]%s %s", target_backend(&failure->request.target)->name,
                           failure->request.target.selector == SELECTOR_GLOBAL ? "[GlobalISel]" : "", text);
}
