#include "triage/log/recreate.h"

#include "base/text.h"
#include "ir/edit.h"
#include "triage/batch/batch.h"

#include <string.h>

enum {
    MAX_SUSPECTS = 4, /* operations named where the error fits several */
    SPELLINGS = 12,   /* of a form that the error names: its orderings, scopes and immediates */
    MAX_SPELT_FORMS = 40,
    CHUNK_FORMS = 48,
    MAX_UNNAMED_FORMS = 1200, /* of a tier whose operations the error does not name; the plainest go first */
    SEARCH_TIMEOUT_MS = 1000,
};

/* In the order in which they are tried. */
typedef enum {
    TIER_NAME_AND_TYPE,
    TIER_NAME,
    TIER_TYPE,
    TIER_REST,
} Tier;

typedef struct {
    const Form *form;
    Tier tier;
    unsigned oddness;
} Candidate;

typedef struct {
    const LogError *logged;
    Request request;
    const GPtrArray *programs; /* those being compiled */
    Program *best;
    Likeness likeness;
    guint best_index;    /* among `programs`; 0 once they are done */
    GPtrArray *suspects; /* the operations that give the error on its types */
} Search;

static void search_clear(Search *search)
{
    g_clear_pointer(&search->best, program_free);
    g_ptr_array_unref(search->suspects);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static char *squash(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return text_replace(lower, "[^a-z0-9]", "");
}

/* Nodes are mostly named after operations: llvm.pow is fpow, and `atomicrmw add` is AtomicLoadAdd. */
static bool is_named(const LogError *logged, const char *operation)
{
    if (!logged->subject) {
        return g_str_has_prefix(operation, "llvm.")
                   ? strstr(logged->outcome->message, operation) != NULL
                   : text_matches(operation, "^\\w{5,}$") && strstr(logged->outcome->message, operation);
    }
    if (g_str_has_prefix(logged->subject, "llvm.")) {
        return g_str_has_prefix(logged->subject, operation);
    }
    g_autofree char *stem = text_replace(
        operation,
        "^llvm\\.(?:experimental\\.)?(?:(?:constrained|vector)\\.)?|^atomicrmw |^(?:amdgcn|nvvm)\\.", "");
    g_autofree char *word = squash(stem);
    g_autofree char *subject = squash(logged->subject);
    return strstr(subject, word) && (strstr(subject, "atomic") || !g_str_has_prefix(operation, "atomicrmw"));
}

/* People write float and i32 more than half or vectors. Where the log names no type, this decides. */
static unsigned oddness_of(const Type *type)
{
    return type->kind == TYPE_VOID || type->kind == TYPE_POINTER || type->kind == TYPE_METADATA
               ? 0
               : 4 * (type != type->scalar) + (type->scalar->bits != 32) +
                     (type->scalar->bits != 32 && type->scalar->bits != 64);
}

static void add_candidates(GArray *candidates, GHashTable *seen, const LogError *logged, const Target *target,
                           const GPtrArray *forms)
{
    bool names_intrinsic = logged->subject && g_str_has_prefix(logged->subject, "llvm.");
    const char *operation = NULL;
    bool has_name = false;
    for (guint f = 0; forms && f < forms->len; f++) {
        const Form *form = forms->pdata[f];
        has_name = form->operation == operation ? has_name : is_named(logged, form->operation);
        operation = form->operation;
        bool has_type = false;
        unsigned oddness = text_matches(operation, "^llvm\\.(?:experimental|vp)\\.") ? 16 : 0;
        for (guint i = 0; i <= form->operands->len; i++) {
            const Type *type = i < form->operands->len ? FORM_OPERAND(form, i)->type : form->result;
            has_type |= g_ptr_array_find(logged->types, type, NULL);
            oddness += oddness_of(type);
        }
        /* A target's intrinsics are many, and their failures name them. */
        bool is_wanted = has_name || (!names_intrinsic && !target_owns_intrinsic(target, operation));
        if (is_wanted && g_hash_table_add(seen, (gpointer)form)) {
            Tier tier = has_name   ? (has_type ? TIER_NAME_AND_TYPE : TIER_NAME)
                        : has_type ? TIER_TYPE
                                   : TIER_REST;
            g_array_append_vals(candidates, &(Candidate){form, tier, oddness}, 1);
        }
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    return first->tier != second->tier ? (int)first->tier - (int)second->tier
                                       : (int)first->oddness - (int)second->oddness;
}

/* What campaigns never write, since it has no meaning without the code around it. */
static GPtrArray *further_forms(const LogError *logged)
{
    GPtrArray *forms = g_ptr_array_new_with_free_func((GDestroyNotify)form_free);
    for (guint i = 0; i < logged->types->len; i++) {
        const Type *type = logged->types->pdata[i];
        g_ptr_array_add(forms, form_new("va_arg", type, g_strdup_printf("va_arg ptr $0, %s", type->text),
                                        type_of("ptr"), NULL));
    }
    return forms;
}

static GArray *rank_forms(const LogError *logged, const Target *target, Catalogue *catalogue,
                          const GPtrArray *further)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) usual = catalogue_sweep_forms(catalogue, false);
    add_candidates(candidates, seen, logged, target, usual);
    add_candidates(candidates, seen, logged, target, further);
    for (guint i = 0; i < logged->types->len; i++) {
        add_candidates(candidates, seen, logged, target,
                       catalogue_instruction_forms(catalogue, logged->types->pdata[i]));
        add_candidates(candidates, seen, logged, target,
                       catalogue_intrinsic_forms(catalogue, logged->types->pdata[i]));
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

static bool weigh(const BatchResult *result, void *context)
{
    Search *search = context;
    const Program *program = search->programs->pdata[result->index];
    Likeness likeness = result->failure ? log_error_likeness(search->logged, result->failure) : LIKENESS_NONE;
    const char *operation = FIRST_INSTRUCTION(program)->operation;
    if (likeness >= LIKENESS_SAME_ERROR && !g_ptr_array_find(search->suspects, operation, NULL)) {
        g_ptr_array_add(search->suspects, (gpointer)operation);
    }
    if (likeness > search->likeness ||
        (likeness && likeness == search->likeness && result->index < search->best_index)) {
        g_clear_pointer(&search->best, program_free);
        search->best = program_copy(program);
        search->best_index = result->index;
        search->likeness = likeness;
    }
    return true;
}

static void try_forms(Search *search, const Candidate *candidates, guint count, unsigned spellings)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < count; i++) {
        const Form *form = candidates[i].form;
        for (unsigned n = 0; n < MAX(spellings, 1); n++) {
            g_ptr_array_add(programs, form_program(form, target_backend(&search->request.target),
                                                   spellings ? random : NULL));
        }
    }
    search->programs = programs;
    batch_compile(&(BatchPlan){search->request, CHUNK_FORMS, weigh, search}, programs);
    search->best_index = 0;
}

static bool is_ambiguous(const Search *search)
{
    return !search->logged->subject && search->suspects->len > 1;
}

static bool is_done(const Search *search, Tier tier)
{
    /* An error that names nothing has to be tried on everything, to know that just one operation gives it. */
    return search->logged->subject || tier <= TIER_NAME ? search->likeness == LIKENESS_SAME_OPERANDS
                                                        : search->suspects->len >= MAX_SUSPECTS;
}

static void try_tier(Search *search, const Candidate *candidates, guint count)
{
    Tier tier = candidates->tier;
    count = tier <= TIER_NAME ? count : MIN(count, MAX_UNNAMED_FORMS);
    for (guint done = 0; done < count && !is_done(search, tier); done += CHUNK_FORMS) {
        try_forms(search, candidates + done, MIN(CHUNK_FORMS, count - done), 0);
    }
    if (tier <= TIER_NAME && search->likeness < LIKENESS_SAME_WORDS) {
        guint spelt = MIN(count, MAX_SPELT_FORMS);
        try_forms(search, candidates, spelt, spelt <= 2 ? 4 * SPELLINGS : SPELLINGS);
    }
}

static void explain(const Search *search, const Catalogue *catalogue, GError **error)
{
    const LogError *logged = search->logged;
    if (is_ambiguous(search)) {
        g_autofree char *names = g_strjoinv(", ", (char **)search->suspects->pdata);
        (void)error_unavailable(error, "the error names no operation, and several give it (%s%s)", names,
                                search->suspects->len >= MAX_SUSPECTS ? ", ..." : "");
    } else if (search->likeness == LIKENESS_SAME_TYPES) {
        (void)error_unavailable(error, "%s gives a similar error, but no single operation gives this one",
                                FIRST_INSTRUCTION(search->best)->operation);
    } else if (search->best) {
        const Instruction *near = FIRST_INSTRUCTION(search->best);
        (void)error_unavailable(error,
                                "%s gives this error on %s, but no operation gives it on the log's types",
                                near->operation, instruction_types(near));
    } else if (logged->subject && g_str_has_prefix(logged->subject, "llvm.") &&
               !catalogue_find_intrinsic(catalogue, logged->subject)) {
        (void)error_unavailable(error, "this target has no intrinsic %s", logged->subject);
    } else {
        (void)error_unavailable(error, "no single operation that was tried gives this error: it may take "
                                       "several together, or another CPU");
    }
}

Failure *recreate(const LogError *logged, Compiler *compiler, const Target *target, Catalogue *catalogue,
                  GError **error)
{
    Request request = compiler_request(compiler, target);
    g_auto(Search) search = {logged, request, .suspects = g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    g_autoptr(GPtrArray) further = further_forms(logged);
    g_autoptr(GArray) ranked = rank_forms(logged, target, catalogue, further);
    const Candidate *candidates = (const Candidate *)ranked->data;
    search.request.limits.timeout_ms = MIN(request.limits.timeout_ms, SEARCH_TIMEOUT_MS);
    for (guint start = 0, end = 0; start < ranked->len && search.likeness < LIKENESS_SAME_ERROR;
         start = end) {
        while (end < ranked->len && candidates[end].tier == candidates[start].tier) {
            end++;
        }
        /* Once the named operation gives the error, one on unrelated types will not match better. */
        if (candidates[start].tier < TIER_REST || !search.best) {
            try_tier(&search, candidates + start, end - start);
        }
    }

    if (!compiler_is_sound(compiler, error)) {
        return NULL;
    }
    if (search.likeness < LIKENESS_SAME_ERROR || is_ambiguous(&search)) {
        explain(&search, catalogue, error);
        return NULL;
    }
    edit_tidy_names(search.best);
    g_autofree char *ir = program_text(search.best);
    g_autoptr(Outcome) fresh = compiler_compile(compiler, target, ir, COMPILE_FRESH);
    if (log_error_likeness(logged, fresh) < LIKENESS_SAME_ERROR) {
        (void)error_unavailable(error, "%s gave this error once, but not again in a fresh process",
                                FIRST_INSTRUCTION(search.best)->operation);
        return NULL;
    }
    return failure_new(&request, search.best, fresh);
}
