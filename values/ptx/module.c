#include "values/ptx/module.h"

#include "base/text.h"

static void clear_instruction(gpointer instruction)
{
    g_free(((PtxInstruction *)instruction)->operands);
}

static PtxFunction *function_new(void)
{
    PtxFunction *function = g_new(PtxFunction, 1);
    *function = (PtxFunction){
        .problem = "call to an outside function",
        .instructions = g_array_new(FALSE, FALSE, sizeof(PtxInstruction)),
        .slots = g_array_new(FALSE, FALSE, sizeof(guint64)),
        .frame_slots = g_array_new(FALSE, FALSE, sizeof(guint)),
        .parameters = g_array_new(FALSE, FALSE, sizeof(PtxParameter)),
        .frame_alignment = PTX_GRANULE,
    };
    g_array_set_clear_func(function->instructions, clear_instruction);
    return function;
}

static void function_free(gpointer pointer)
{
    PtxFunction *function = pointer;
    g_array_unref(function->instructions);
    g_array_unref(function->slots);
    g_array_unref(function->frame_slots);
    g_array_unref(function->parameters);
    g_free(function);
}

PtxModule *ptx_module_new(void)
{
    PtxModule *module = g_new(PtxModule, 1);
    *module = (PtxModule){32, g_ptr_array_new_with_free_func(function_free), text_table_new(NULL)};
    for (size_t i = 0; i < PTX_REGION_COUNT; i++) {
        module->images[i] = g_byte_array_new();
    }
    return module;
}

void ptx_module_free(PtxModule *module)
{
    for (size_t i = 0; i < PTX_REGION_COUNT; i++) {
        g_byte_array_unref(module->images[i]);
    }
    g_ptr_array_unref(module->functions);
    g_hash_table_unref(module->symbols);
    g_free(module);
}

guint64 ptx_module_find(const PtxModule *module, const char *name)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(module->symbols, name));
}

PtxFunction *ptx_module_function(const PtxModule *module, guint64 address)
{
    guint64 offset = address - PTX_ADDRESS(PTX_REGION_FUNCTIONS, 0);
    bool is_valid = offset % PTX_GRANULE == 0 && offset / PTX_GRANULE < module->functions->len;
    return is_valid ? module->functions->pdata[offset / PTX_GRANULE] : NULL;
}

PtxFunction *ptx_module_declare(PtxModule *module, const char *name)
{
    PtxFunction *function = function_new();
    PtxFunction *earlier = ptx_module_function(module, ptx_module_find(module, name));
    if (earlier) {
        PtxFunction replaced = *earlier;
        *earlier = *function;
        *function = replaced;
        function_free(function);
        return earlier;
    }
    guint64 address = PTX_ADDRESS(PTX_REGION_FUNCTIONS, (guint64)module->functions->len * PTX_GRANULE);
    g_hash_table_insert(module->symbols, g_strdup(name), GSIZE_TO_POINTER(address));
    g_ptr_array_add(module->functions, function);
    return function;
}
