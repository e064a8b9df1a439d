#include "db/cause_id.h"

#include "base/text.h"
#include "codegen/frames.h"
#include "codegen/signature.h"

#include "ir/family.h"
#include "ir/program.h"
#include "values/subject.h"

#include <string.h>

enum {
    ID_DIGITS = 10,
    MANY_OPERANDS = 8, /* intrinsics that agree in so many come from one TableGen class */
};

typedef struct {
    const Case *one;
    const Program *program;
    const char *place;     /* the back end and the selector */
    const char *operation; /* the culprit; in a combination the first of a family or a target, or else "" */
    const Family *family;
    const char *node; /* that the error names, in lower case; or NULL */
} Facts;

/* Nodes and operations that a back end handles side by side get one name. */
static char *fold_name(const char *name)
{
    static const Rewrite rules[] = {
        {"^(?:llvm\\.|strict_)", ""},
        {"^atomic(?:load.+|swap|cmpswap|rmw.*)", "atomicrmw"},

        {"^(?:bf16_to_fp|fp_to_bf16)$", "bf16"},
        {"^(?:fp16_to_fp|fp_to_fp16)$", "fp16"},
        {"^fp_?to_?[su]i(?:nt)?(?:[_.]sat)?$", "fptoi"},
        {"^[su]i(?:nt)?_?to_?fp$", "itofp"},
        {"^ct[lt]z(?:_zero_undef)?$", "ctz"},
        {"^(?:inttoptr|ptrtoint)$", "ptrtoint"},
        {"^(?:insert|extract)(?=_subvector)|^stack\\K(?:save|restore)$|^read\\K(?:cycle|steady)|de(?="
         "interleave)",
         ""},
        {"^[su](?=mul|div|rem|cmp|shl|add|sub|min|max)|fix\\K\\.?sat$", ""},
        {"^vector\\.(?:insert|extract)$", "subvector"},
        {"\\.(?:left|right)$", ""},
        {"max", "min"},
    };
    return text_rewrite(name, rules, G_N_ELEMENTS(rules));
}

static char *name_of_group(const Facts *facts)
{
    return facts->family && facts->family->is_one_cause ? g_strdup(facts->family->name)
           : *facts->operation                          ? fold_name(facts->operation)
                                                        : g_strdup(facts->one->id);
}

static const Type *find_type(const Facts *facts, bool (*test)(const Type *type))
{
    const Type *found = NULL;
    for (Place at = {0}; !found && program_next(facts->program, &at);) {
        found = instruction_find_type(at.instruction, test);
    }
    return found;
}

static bool is_quadruple(const Type *type)
{
    return type->scalar->kind == TYPE_FLOAT && type->scalar->bits > 64;
}

static bool is_wide_integer(const Type *type)
{
    return type->scalar->kind == TYPE_INTEGER && type->scalar->bits > 64;
}

static bool is_bfloat(const Type *type)
{
    return type->scalar == type_of("bfloat");
}

static bool has_odd_length(const Type *type)
{
    return type_is_vector(type) && type->count > 4 && type->count != 8 && type->count < 16;
}

static bool is_long(const Type *type)
{
    return type_is_vector(type) && type->count > 16;
}

static bool has_pointer_lanes(const Type *type)
{
    return type_is_vector(type) && type->element->kind == TYPE_POINTER;
}

static bool has_odd_lanes(const Type *type)
{
    unsigned bits = type->scalar->bits;
    return type_is_vector(type) && bits > 1 && bits < 64 && bits != 8 && bits != 16 && bits != 32;
}

static bool has_one_lane(const Type *type)
{
    return type_is_vector(type) && type->count == 1;
}

/* Without the spellings of one operation, and without those that only bring values to it. */
static char *computing_operations(const Program *program)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (int takes_all = 0; !names->len && takes_all <= 1; takes_all++) {
        for (Place at = {0}; program_next(program, &at);) {
            const char *operation = at.instruction->operation;
            g_autofree char *plain = text_replace(operation, "(?:experimental\\.constrained|vp)\\.", "");
            g_autofree char *name = fold_name(plain);
            bool computes = !text_has_word("load store getelementptr extractvalue freeze br phi", operation);
            if ((computes || takes_all) && !g_str_equal(operation, "ret") &&
                !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
                g_ptr_array_add(names, g_steal_pointer(&name));
            }
        }
    }
    g_ptr_array_sort(names, text_compare_pointed);
    return names->len ? g_strjoinv("+", (char **)names->pdata) : g_strdup("");
}

/* The type legalizer promotes such a conversion and asserts that every lane fits, though one may be poison.
 */
static bool spreads_poison_lane(const Facts *facts)
{
    bool converts = false;
    for (Place at = {0}; program_next(facts->program, &at);) {
        converts |=
            text_matches(at.instruction->operation, "fpto[su]i$") && type_is_vector(at.instruction->type);
    }
    const char *expected = json_get_text(facts->one->witness, "expected");
    return converts && expected && strchr(expected, '?') && !target_uses_global_isel(&facts->one->target);
}

/* Where a back end lacks a type, or mishandles a class of values, every operation shows it. */
static char *wrong_code(const Facts *facts)
{
    const Case *one = facts->one;
    if (one->kind != KIND_WRONG_CODE) {
        return NULL;
    }
    if (spreads_poison_lane(facts)) {
        return g_strdup("a poison lane of a conversion");
    }
    /* Its types do not tell bfloat from half. */
    if (target_uses_global_isel(&one->target) && find_type(facts, is_bfloat)) {
        return g_strconcat(facts->place, "wrong bfloat", NULL);
    }
    const char *types = program_type_class(facts->program);
    bool is_of_values = wrong_is_of_values(one->signature);
    bool is_of_type = target_backend(&one->target)->has_few_types && find_type(facts, type_has_odd_width);
    g_autofree char *operations = is_of_values || is_of_type ? NULL : computing_operations(facts->program);
    return g_strjoin("\n", facts->place, is_of_type ? "" : one->signature, is_of_values ? "" : types,
                     operations, NULL);
}

/* A library that the target lacks is one cause, however many routines it has. */
static char *missing_library(const Facts *facts)
{
    if (facts->one->verdict != VERDICT_GAP) {
        return NULL;
    }
    return g_strconcat(facts->place,
                       strstr(facts->operation, "atomic") || strstr(facts->operation, "cmpxchg") ? "atomics"
                       : find_type(facts, is_quadruple)    ? "soft float"
                       : find_type(facts, is_wide_integer) ? "wide integers"
                                                           : "libm",
                       NULL);
}

/*
 * What a target was never meant to have needs one expansion, in whichever way its lack shows. For vectors
 * that is target-independent code; the floating-point environment is each back end's own.
 */
static char *missing_expansion(const Facts *facts)
{
    const Family *family = facts->family;
    const Case *one = facts->one;
    if (!family || backend_is_audience(target_backend(&one->target), family) ||
        g_str_has_prefix(family->operations, "constrained")) {
        return NULL;
    }
    bool is_its_own = facts->node
                          ? text_has_glob(family->nodes, facts->node)
                          : one->operation && (one->kind == KIND_SIGNAL ||
                                               text_matches(one->signature, "know how to|^unable to map"));
    if (!is_its_own) {
        return NULL;
    }
    bool is_global = target_uses_global_isel(&one->target);
    bool is_shared = family->audience == AUDIENCE_SCALABLE;
    g_autofree char *group =
        is_global && strstr(facts->operation, ".vp.") ? g_strdup("vp") : name_of_group(facts);
    return g_strjoin("\n",
                     !is_shared  ? facts->place
                     : is_global ? "global"
                                 : "dag",
                     "expansion", group, NULL);
}

/* The same path through the same code is the same fault, on whichever target. */
static char *crash(const Facts *facts)
{
    const Case *one = facts->one;
    if (!kind_is_silent(one->kind)) {
        return NULL;
    }
    g_autofree char *group = name_of_group(facts);
    if (!one->site || !one->backtrace) {
        return g_strjoin("\n", facts->place, kind_name(one->kind), one->pass, group, NULL);
    }
    /* Constrained floating point has too many operations for one crash to stand for another. */
    g_autofree char *function =
        facts->family && facts->family->audience == AUDIENCE_CPU ? frames_first_name(one->backtrace) : NULL;
    return facts->family && strstr(one->backtrace, "SelectionDAGISel")
               ? g_strjoin("\n", "crash", group, function, NULL)
               : frames_path(one->backtrace);
}

/* The error itself says only that the verifier objects; its first line says to what. */
static char *broken_function(const Facts *facts)
{
    Outcome outcome = case_outcome(facts->one);
    g_autofree char *complaint = outcome_objection(&outcome);
    if (!complaint) {
        return NULL;
    }
    /* The reducer leaves a convention only if it matters, and then any instruction may show its fault. */
    if (text_matches(facts->one->ir, "(?m)^define (?:\\w+ )*(?!fastcc)\\w+cc ")) {
        g_autofree char *general = text_replace(complaint, " \\(\\w+\\)$", "");
        return g_strjoin("\n", facts->place, "convention", general, NULL);
    }
    bool is_expansion = facts->family && strstr(facts->one->log, "@llvm.");
    return g_strjoin("\n", is_expansion ? facts->operation : facts->place, complaint, NULL);
}

/* The type legalizer is the same for every target. */
static char *type_legalizer(const Facts *facts)
{
    if (!strstr(facts->one->signature, "know how to")) {
        return NULL;
    }
    g_autofree char *group = name_of_group(facts);
    bool is_of_vectors = facts->family && facts->family->audience != AUDIENCE_CPU;
    g_autofree char *step = is_of_vectors ? NULL : text_capture(facts->one->message, "how to (\\w+)");
    return g_strjoin("\n", "type legalizer", group, step, NULL);
}

/* So is GlobalISel's translator. */
static char *translator(const Facts *facts)
{
    if (!text_matches(facts->one->signature,
                      "^unable to (?:translate instruction|map instruction: intrinsic)")) {
        return NULL;
    }
    /* It has a case for each constrained operation, and the conversions go together. */
    bool is_constrained = strstr(facts->operation, ".constrained.");
    g_autofree char *group = !is_constrained ? name_of_group(facts)
                             : text_matches(facts->operation, "fpto|tofp|fpext|fptrunc")
                                 ? g_strdup("conversions")
                                 : text_replace(facts->operation, "(?:min|max)\\w+", "minimum");
    return !is_constrained && find_type(facts, is_bfloat)
               ? g_strconcat(facts->place, "bfloat", NULL)
               : g_strconcat(facts->family ? "" : facts->place, "translator\n", group, NULL);
}

static char *target_intrinsic(const Facts *facts)
{
    g_autofree char *name = text_capture(facts->one->signature, "intrinsic %(llvm\\.[\\w.]+)");
    const Instruction *call = NULL;
    for (Place at = {0}; name && !call && program_next(facts->program, &at);) {
        call = g_str_has_prefix(name, at.instruction->operation) ? at.instruction : NULL;
    }
    if (!call || !backend_for_intrinsic(name)) {
        return NULL;
    }
    g_autofree char *stem = text_capture(name, "^llvm\\.\\w+\\.(\\w+)");
    g_autofree char *folded = text_replace(stem ? stem : name, "max", "min");
    if (facts->one->verdict != VERDICT_BUG) {
        return g_strconcat(facts->place, "intrinsic\n", folded, NULL);
    }
    return call->operand_count >= MANY_OPERANDS
               ? g_strdup_printf("%sintrinsic\n%.2s %u", facts->place, folded, call->operand_count)
               : g_strjoin("\n", facts->place, folded, call->type ? call->type->scalar->text : "", NULL);
}

/* The reducer shortens vectors, so one that is left, and that the target lacks, is the cause. */
static char *vector_type(const Facts *facts)
{
    if (!facts->node || !target_backend(&facts->one->target)->has_few_types) {
        return NULL;
    }
    static const struct {
        bool (*test)(const Type *type);
        const char *name;
    } classes[] = {{has_odd_length, "odd lengths"},
                   {is_long, "long vectors"},
                   {has_one_lane, "one lane"},
                   {has_pointer_lanes, "pointer lanes"},
                   {has_odd_lanes, "odd lanes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (find_type(facts, classes[i].test)) {
            return g_strconcat(facts->place, classes[i].name, NULL);
        }
    }
    return NULL;
}

static char *named_node(const Facts *facts)
{
    if (!facts->node) {
        return NULL;
    }
    g_autofree char *node = fold_name(facts->node);
    if (facts->family && text_has_glob(facts->family->nodes, facts->node)) {
        return g_strjoin("\n", "expansion", facts->family->name, node, NULL);
    }
    /* Accesses are selected by what is in memory, and vector atomics apart from scalar ones. */
    g_autofree char *memory = text_capture(facts->one->message, "(?:ext from|trunc to) (?:v\\d+)?(\\D)");
    bool is_vector = g_str_equal(node, "atomicrmw") && find_type(facts, type_is_vector);
    return g_strjoin("\n", facts->place, kind_name(facts->one->kind), node,
                     is_vector                  ? "vector"
                     : memory && *memory != 'i' ? "float"
                                                : "",
                     NULL);
}

static char *own_message(const Facts *facts)
{
    g_autofree char *group =
        text_matches(facts->one->signature, "^unsupported lib|^Undefined external|^A call to")
            ? name_of_group(facts)
            : NULL;
    /* A validator quotes the module's own names, and an assembler the whole instruction. */
    g_autofree char *signature = signature_without_position(facts->one->signature);
    g_autofree char *words =
        text_replace(signature, " near '.*|'\\w+_param_\\d+'|'N\\[%\\w*\\]'| <MCOperand.*", "");
    return g_strjoin("\n", facts->place, facts->one->oracle, words, group, NULL);
}

/* The first to give a key wins. */
static char *(*const rules[])(const Facts *facts) = {
    wrong_code, missing_library,  missing_expansion, crash,      broken_function, type_legalizer,
    translator, target_intrinsic, vector_type,       named_node, own_message,
};

char *cause_id(const Case *one)
{
    g_autoptr(Program) program = program_parse(one->ir);
    g_autofree char *place =
        g_strdup_printf("%s %d\n", target_backend(&one->target)->name, target_uses_global_isel(&one->target));
    g_autofree char *signature = g_ascii_strdown(one->signature, -1);
    g_autofree char *node =
        text_capture(signature, "^(?:cannot select|unable to \\w+ instruction): (?!intrinsic)(?:g_)?(\\S+)$");
    Facts facts = {one, program, place, one->operation ? one->operation : "", family_of(one->operation),
                   node};
    for (Place at = {0}; !*facts.operation && program_next(program, &at);) {
        facts.family = family_of(at.instruction->operation);
        bool stands_out = facts.family || backend_for_intrinsic(at.instruction->operation);
        facts.operation = stands_out ? at.instruction->operation : "";
    }
    g_autofree char *key = NULL;
    for (size_t i = 0; !key && i < G_N_ELEMENTS(rules); i++) {
        key = rules[i](&facts);
    }
    g_autofree char *whole = g_strjoin("\n", key, verdict_name(one->verdict), NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    return g_strdup_printf(CAUSE_PREFIX "%.*s", ID_DIGITS, hash);
}
