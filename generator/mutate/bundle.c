#include "generator/mutate/bundle.h"

#include "generator/build/extract.h"

#include <string.h>

enum {
    MAX_WEIGHT = 400, /* scheduling and register allocation are worse than linear in a block's length */
    HEAVY = 16,
    MAX_PARAMETERS = 64,
    POOL_SIZE = 4, /* at most, unless one member needs more */
    MAX_UNIFORM_WORDS = 22,
    MAX_NAMES = 128,
    NAME_BYTES = 12,
};

/* Members take turns with the parameters of one type and attribute, so that like code is seldom merged. */
typedef struct {
    GPtrArray *names;
    guint next;
    guint member; /* that took the last one */
    guint taken;  /* by that member */
} Pool;

typedef struct {
    const char *old[MAX_NAMES];
    char new[MAX_NAMES][NAME_BYTES];
    guint count;
} Names;

static guint hash_parameter(gconstpointer key)
{
    return ((const Parameter *)key)->type->hash;
}

static gboolean equal_parameters(gconstpointer a, gconstpointer b)
{
    const Parameter *first = a;
    const Parameter *second = b;
    return first->type == second->type && g_str_equal(first->attributes, second->attributes);
}

static void free_pool(gpointer data)
{
    g_ptr_array_unref(((Pool *)data)->names);
    g_free(data);
}

Bundle *bundle_new(const Backend *backend, bool keeps_uniform)
{
    Bundle bundle = {program_new(),
                     g_array_new(FALSE, FALSE, sizeof(Origin)),
                     0,
                     extract_result_pointer(backend),
                     g_hash_table_new_full(hash_parameter, equal_parameters, g_free, free_pool),
                     .uniform_attribute = keeps_uniform ? backend->uniform_attribute : NULL};
    Block *block = function_insert_block(program_add_function(bundle.program, "@f"), 0, "%entry");
    g_ptr_array_add(block->instructions, instruction_ref(instruction_constant("ret void")));
    return g_memdup2(&bundle, sizeof bundle);
}

void bundle_free(Bundle *bundle)
{
    program_free(bundle->program);
    g_array_unref(bundle->origins);
    g_hash_table_unref(bundle->pools);
    g_free(bundle);
}

static guint weigh(const Instruction *instruction)
{
    const Type *type = instruction->operand_count ? instruction->operands[0].type : instruction->type;
    guint words = MAX(MAX(type->scalar->bits, instruction->type->scalar->bits) / 64, 1);
    return MAX(MAX(type->count, instruction->type->count), 1) * words * words * (instruction->callee ? 2 : 1);
}

guint bundle_weigh(const Program *program)
{
    guint weight = 0;
    for (Place at = {0}; program_next(program, &at);) {
        weight += at.instruction->type ? weigh(at.instruction) : 1;
    }
    return weight;
}

bool bundle_is_worthwhile(const Program *program)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (!instruction_is(at.instruction, "ret") && weigh(at.instruction) >= HEAVY) {
            return false;
        }
    }
    return true;
}

bool bundle_admits(const Program *program)
{
    const Function *function = snippet_is(program) ? PROGRAM_FUNCTION(program, 0) : NULL;
    return function && (function->result->kind == TYPE_VOID || type_is_plain(function->result)) &&
           function->parameters->len + SNIPPET_BLOCK(program)->instructions->len <= MAX_NAMES;
}

int bundle_compare(const Program *a, const Program *b)
{
    int order = strcmp(PROGRAM_FUNCTION(a, 0)->prefix, PROGRAM_FUNCTION(b, 0)->prefix);
    return order ? order : strcmp(PROGRAM_FUNCTION(a, 0)->suffix, PROGRAM_FUNCTION(b, 0)->suffix);
}

static guint uniform_words(const Bundle *bundle, const Parameter *parameter)
{
    const Type *type = parameter->type;
    guint lane_words = type->scalar->kind == TYPE_POINTER ? 2 : (type->scalar->bits + 31) / 32;
    return g_strcmp0(parameter->attributes, bundle->uniform_attribute) == 0 ? MAX(type->count, 1) * lane_words
                                                                            : 0;
}

static const char *take_parameter(Bundle *bundle, const Parameter *like)
{
    Pool *pool = g_hash_table_lookup(bundle->pools, like);
    if (!pool) {
        pool = g_memdup2(&(Pool){g_ptr_array_new()}, sizeof(Pool));
        g_hash_table_insert(bundle->pools, g_memdup2(like, sizeof *like), pool);
    }
    pool->taken = pool->member == bundle->count ? pool->taken + 1 : 1;
    pool->member = bundle->count;
    if (pool->names->len < MAX(uniform_words(bundle, like) ? 1 : POOL_SIZE, pool->taken)) {
        bundle->uniform_words += uniform_words(bundle, like);
        Function *function = PROGRAM_FUNCTION(bundle->program, 0);
        unsigned number = function->parameters->len;
        const char *name = edit_add_argument(function, like->type, &number);
        FUNCTION_PARAMETER(function, number - 1)->attributes = like->attributes;
        g_ptr_array_add(pool->names, (gpointer)name);
        return name;
    }
    return pool->names->pdata[pool->next++ % pool->names->len];
}

static const char *new_name(const Names *names, const Instruction *user, unsigned index)
{
    for (guint i = names->count; instruction_operand_is_register(user, index) && i-- > 0;) {
        if (instruction_operand_is(user, index, names->old[i])) {
            return names->new[i];
        }
    }
    return NULL;
}

static void append(Bundle *bundle, Instruction *instruction, guint index)
{
    bundle->weight += weigh(instruction);
    g_ptr_array_insert(SNIPPET_BLOCK(bundle->program)->instructions, (gint)bundle->origins->len, instruction);
    Origin origin = {bundle->count, index};
    g_array_append_val(bundle->origins, origin);
}

static void append_renamed(Bundle *bundle, Names *names, const Instruction *instruction, guint index)
{
    const char **values = g_newa(const char *, instruction->operand_count + 1);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        values[i] = new_name(names, instruction, i);
    }
    char *name = instruction->name ? names->new[names->count] : NULL;
    if (name) {
        g_snprintf(name, NAME_BYTES, "%%v%u", bundle->origins->len);
        names->old[names->count++] = instruction->name;
    }
    append(bundle, instruction_with_values(instruction, name, values), index);
}

static void append_result(Bundle *bundle, const Names *names, const Instruction *ret, guint index)
{
    g_autofree char *old = instruction_operand(ret, 0);
    const char *value = new_name(names, ret, 0);
    const char *pointer = take_parameter(bundle, &(Parameter){bundle->result_pointer, ""});
    g_autofree char *store = g_strdup_printf("store volatile %s %s, %s %s", ret->operands[0].type->text,
                                             value ? value : old, bundle->result_pointer->text, pointer);
    append(bundle, instruction_new(NULL, store, NULL), index);
}

static bool has_room(const Bundle *bundle, const Program *snippet)
{
    for (guint i = 0; i < snippet->entities->len; i++) {
        const Entity *entity = snippet->entities->pdata[i];
        const Entity *namesake = scope_find(bundle->program->scope, entity->name);
        if (namesake && !g_str_equal(namesake->text, entity->text)) {
            return false;
        }
    }
    const Function *function = PROGRAM_FUNCTION(snippet, 0);
    guint words = bundle->uniform_words;
    for (guint i = 0; i < function->parameters->len; i++) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, i);
        words += g_hash_table_contains(bundle->pools, parameter) ? 0 : uniform_words(bundle, parameter);
    }
    return words <= MAX_UNIFORM_WORDS && bundle->weight < MAX_WEIGHT &&
           PROGRAM_FUNCTION(bundle->program, 0)->parameters->len < MAX_PARAMETERS &&
           bundle_compare(bundle->program, snippet) == 0;
}

bool bundle_add(Bundle *bundle, const Program *snippet)
{
    if (bundle->count && !has_room(bundle, snippet)) {
        return false;
    }
    const Function *function = PROGRAM_FUNCTION(snippet, 0);
    PROGRAM_FUNCTION(bundle->program, 0)->prefix = function->prefix;
    PROGRAM_FUNCTION(bundle->program, 0)->suffix = function->suffix;
    for (guint i = 0; i < snippet->entities->len; i++) {
        program_add_entity(bundle->program, snippet->entities->pdata[i]);
    }
    Names names;
    for (names.count = 0; names.count < function->parameters->len; names.count++) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, names.count);
        names.old[names.count] = parameter->name;
        g_strlcpy(names.new[names.count], take_parameter(bundle, parameter), NAME_BYTES);
    }
    const Block *block = SNIPPET_BLOCK(snippet);
    guint last = block->instructions->len - 1;
    for (guint i = 0; i < last; i++) {
        append_renamed(bundle, &names, BLOCK_INSTRUCTION(block, i), i);
    }
    if (block_terminator(block)->operand_count) {
        append_result(bundle, &names, block_terminator(block), last);
    }
    bundle->count++;
    return true;
}
