#include "codegen/llvm.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

Llvm llvm;

static const struct {
    const char *symbol;
    void *slot;
} symbols[] = {{"_ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_", (void *)&llvm.install_fatal_handler},
               {"_ZN4llvm20SavePrettyStackStateEv", (void *)&llvm.save_stack},
               {"_ZN4llvm23RestorePrettyStackStateEPKv", (void *)&llvm.restore_stack},
               {"_ZN4llvm4errsEv", (void *)&llvm.error_stream},
               {"_ZN4llvm9Intrinsic11getBaseNameEj", (void *)&llvm.intrinsic_name},
#define SYMBOL(name) {"LLVM" #name, (void *)&llvm.name},
               LLVM_FUNCTIONS(SYMBOL)
#undef SYMBOL
};

static void initialize_target(const char *name, int length)
{
    static const char *const parts[] = {"TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *symbol = g_strdup_printf("%.*s%s", length, name, parts[i]);
        void (*initialize)(void) = (void (*)(void))dlsym(llvm.handle, symbol);
        if (initialize) {
            initialize();
        }
    }
}

/* A fork may add a back end under any name, so the names come from the library's own symbols. */
static void initialize_targets(void)
{
    struct link_map *map = NULL;
    dlinfo(llvm.handle, RTLD_DI_LINKMAP, (void *)&map);
    const char *names = NULL;
    size_t size = 0;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) {
            names = (const char *)entry->d_un.d_ptr;
        } else if (entry->d_tag == DT_STRSZ) {
            size = entry->d_un.d_val;
        }
    }
    for (const char *name = names; name && name < names + size; name += strlen(name) + 1) {
        if (g_str_has_prefix(name, "LLVMInitialize") && g_str_has_suffix(name, "TargetInfo")) {
            initialize_target(name, (int)(strlen(name) - strlen("TargetInfo")));
        }
    }
}

bool llvm_load(const char *path, GError **error)
{
    llvm.handle = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!llvm.handle) {
        return error_set(error, "cannot load LLVM: %s", dlerror());
    }
    if (!dlsym(llvm.handle, "LLVMContextSetOpaquePointers") && !dlsym(llvm.handle, "LLVMGetVersion")) {
        return error_set(error, "%s: not a libLLVM of version 15 or later", path);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        void *address = dlsym(llvm.handle, symbols[i].symbol);
        if (!address) {
            return error_set(error, "%s: does not export %s", path, symbols[i].symbol);
        }
        memcpy(symbols[i].slot, (void *)&address, sizeof address);
    }
    initialize_targets();
    return true;
}

void llvm_set_flags(char *const *flags)
{
    static GStrv argv; /* LLVM's options may point into it */
    if (flags[0]) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add(builder, "llc");
        g_strv_builder_addv(builder, (const char **)flags);
        argv = g_strv_builder_end(builder);
        llvm.ParseCommandLineOptions((int)g_strv_length(argv), (const char *const *)argv, "");
    }
}
