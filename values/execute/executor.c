#include "values/execute/executor.h"

#include "base/text.h"
#include "values/execute/kinds.h"

/* First match wins. `open` fills in an executor whose request is set. */
static const struct {
    bool (*serves)(const Target *target);
    bool (*open)(Executor *executor, GError **error);
} kinds[] = {
    {command_serves, command_open},
    {ptx_interpreter_serves, ptx_interpreter_open},
    {opencl_serves, opencl_open},
    {native_serves, native_open},
    {0},
};

static size_t kind_for(const Target *target)
{
    size_t kind = 0;
    while (kinds[kind].serves && !kinds[kind].serves(target)) {
        kind++;
    }
    return kind;
}

bool executor_exists(const Target *target)
{
    return kinds[kind_for(target)].serves != NULL;
}

typedef struct {
    Executor executor;
    GError *error;
} Opened;

Executor *executor_find(const Request *request, GError **error)
{
    static GHashTable *known;
    known = known ? known : text_table_new(NULL);
    g_autofree char *flags = target_command_line(&request->target);
    g_autofree char *key =
        g_strjoin("\n", compiler_path(request->compiler), flags, request->target.executor, NULL);
    Opened *opened = g_hash_table_lookup(known, key);
    if (!opened) {
        opened = g_new0(Opened, 1);
        opened->executor =
            (Executor){.request = compiler_request(request->compiler, &request->target), .convention = ""};
        g_hash_table_insert(known, g_steal_pointer(&key), opened);
        if (executor_exists(&request->target)) {
            kinds[kind_for(&request->target)].open(&opened->executor, &opened->error);
        } else {
            (void)error_set(&opened->error, "nothing here runs %s code; a profile can name an executor",
                            target_backend(&request->target)->name);
        }
    }
    if (opened->error) {
        g_propagate_error(error, g_error_copy(opened->error));
        return NULL;
    }
    opened->executor.request.compiler = request->compiler;
    return &opened->executor;
}
