#include "codegen/llvm.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

Llvm llvm;

#define EMIT_FILE                                                                                            \
    "19addPassesToEmitFileERNS_6legacy15PassManagerBaseERNS_17raw_pwrite_streamEPS4_NS_"                     \
    "15CodeGenFileTypeEbPNS_28MachineModuleInfoWrapperPassE"

static const struct {
    const char *symbol;
    void *slot;
    const char *later_symbol; /* where a newer LLVM has renamed it */
    void *later_slot;         /* and has changed its parameters */
} symbols[] = {
    {"_ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_", (void *)&llvm.install_fatal_handler},
    {"_ZN4llvm20SavePrettyStackStateEv", (void *)&llvm.save_stack},
    {"_ZN4llvm23RestorePrettyStackStateEPKv", (void *)&llvm.restore_stack},
    {"_ZN4llvm4errsEv", (void *)&llvm.error_stream},
    {"_ZN4llvm9Intrinsic11getBaseNameEj", (void *)&llvm.intrinsic_name},
    {"_ZN4llvm24getBitcodeProducerStringB5cxx11ENS_15MemoryBufferRefE", (void *)&llvm.bitcode_producer,
     "_ZN4llvm24getBitcodeProducerStringENS_15MemoryBufferRefE"},
    {"_ZN4llvm7codegen20RegisterCodeGenFlagsC1Ev", (void *)&llvm.register_flags},
    {"_ZN4llvm7codegen11getFileTypeEv", (void *)&llvm.flagged_file_type},
    {"_ZN4llvm7codegen20getExplicitCodeModelEv", (void *)&llvm.flagged_code_model},
    {"_ZN4llvm7codegen33InitTargetOptionsFromCodeGenFlagsERKNS_6TripleE", (void *)&llvm.flagged_options},
    {"_ZNK4llvm6Module12getCodeModelEv", (void *)&llvm.module_code_model},
    {"_ZN4llvm7codegen21setFunctionAttributesENS_9StringRefES1_RNS_6ModuleE", (void *)&llvm.set_attributes,
     "_ZN4llvm7codegen21setFunctionAttributesERNS_6ModuleENS_9StringRefES3_S3_",
     (void *)&llvm.set_tuned_attributes},
    {"_ZN4llvm6TripleC1ERKNS_5TwineE", (void *)&llvm.construct_triple},
    {"_ZN4llvm28TargetLibraryInfoWrapperPassC1ERKNS_6TripleE", (void *)&llvm.construct_library_info},
    {"_ZN4llvm28MachineModuleInfoWrapperPassC1EPKNS_17LLVMTargetMachineE",
     (void *)&llvm.construct_module_info, "_ZN4llvm28MachineModuleInfoWrapperPassC1EPKNS_13TargetMachineE"},
    {"_ZN4llvm6legacy11PassManager3addEPNS_4PassE", (void *)&llvm.add_pass},
    {"_ZTVN4llvm17LLVMTargetMachineE", (void *)&llvm.machine_vtable, "_ZTVN4llvm24CodeGenTargetMachineImplE"},
    {"_ZN4llvm17LLVMTargetMachine" EMIT_FILE, (void *)&llvm.add_passes,
     "_ZN4llvm24CodeGenTargetMachineImpl" EMIT_FILE},
    {"_ZTVN4llvm24TargetLoweringObjectFileE", (void *)&llvm.lowering_vtable},
    {"_ZN4llvm24TargetLoweringObjectFile10InitializeERNS_9MCContextERKNS_13TargetMachineE",
     (void *)&llvm.initialize_lowering},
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
        void *slot = address || !symbols[i].later_slot ? symbols[i].slot : symbols[i].later_slot;
        address = address || !symbols[i].later_symbol ? address : dlsym(llvm.handle, symbols[i].later_symbol);
        if (!address) {
            return error_set(error, "%s: does not export %s", path, symbols[i].symbol);
        }
        memcpy(slot, (void *)&address, sizeof address);
    }
    /* The operator new that matches the library's operator delete. One with its own C++ runtime exports none.
     */
    void *allocate = dlsym(RTLD_DEFAULT, "_Znwm");
    llvm.allocate = allocate ? (void *(*)(size_t))allocate : malloc;
    char registrar;
    llvm.register_flags(&registrar);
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
