#include "codegen/coverage/debugify.h"

#include <string.h>
#include <unistd.h>

enum {
    NODE_WORDS = 11, /* every kind of SDNode is at least this long */
    STACK_WORDS = 160,
    LONE_INSTRUCTIONS = 3, /* an operation, a store and a ret: their errors are shown to people as they are */
};

static GPtrArray *locations; /* of the last module; functions share them */
static GHashTable *lines;    /* by location */
static uintptr_t heap_start;
static unsigned location_word; /* 0 until it is known */

__attribute__((constructor)) static void note_heap_start(void)
{
    heap_start = (uintptr_t)sbrk(0);
}

/* Its unit asks LLVM to emit nothing. Without a unit it would not verify, which some passes assert. */
static LLVMMetadataRef new_scope(LLVMModuleRef module)
{
    LLVMDIBuilderRef builder = llvm.CreateDIBuilder(module);
    LLVMMetadataRef file = llvm.DIBuilderCreateFile(builder, DEBUGIFY_FILE, strlen(DEBUGIFY_FILE), "", 0);
    llvm.DIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC, file, "", 0, false, "", 0, 0, "", 0,
                                    LLVMDWARFEmissionNone, 0, false, false, "", 0, "", 0);
    LLVMMetadataRef type = llvm.DIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef scope = llvm.DIBuilderCreateFunction(builder, file, "", 0, "", 0, file, 0, type, false,
                                                         true, 0, LLVMDIFlagZero, false);
    llvm.DIBuilderFinalize(builder);
    llvm.DisposeDIBuilder(builder);
    return scope;
}

static void list_instructions(LLVMValueRef function, GPtrArray *instructions)
{
    g_ptr_array_set_size(instructions, 0);
    for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(function); block;
         block = llvm.GetNextBasicBlock(block)) {
        for (LLVMValueRef at = llvm.GetFirstInstruction(block); at; at = llvm.GetNextInstruction(at)) {
            g_ptr_array_add(instructions, at);
        }
    }
}

void debugify_apply(LLVMModuleRef module)
{
    locations = locations ? locations : g_ptr_array_new();
    g_ptr_array_set_size(locations, 0);
    lines = lines ? lines : g_hash_table_new(NULL, NULL);
    g_hash_table_remove_all(lines);
    if (llvm.GetModuleDebugMetadataVersion(module)) {
        return;
    }
    LLVMMetadataRef scope = new_scope(module);
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    for (LLVMValueRef function = llvm.GetFirstFunction(module); function;
         function = llvm.GetNextFunction(function)) {
        list_instructions(function, instructions);
        for (guint i = 0; instructions->len > LONE_INSTRUCTIONS && i < instructions->len; i++) {
            if (i == locations->len) {
                g_ptr_array_add(locations, llvm.DIBuilderCreateDebugLocation(llvm.GetModuleContext(module),
                                                                             i + 1, 0, scope, NULL));
                g_hash_table_insert(lines, locations->pdata[i], GUINT_TO_POINTER(i + 1));
            }
            llvm.InstructionSetDebugLoc(instructions->pdata[i], locations->pdata[i]);
        }
    }
}

void debugify_study_node(const void *node)
{
    for (unsigned word = 1; locations && word < NODE_WORDS; word++) {
        if (g_ptr_array_find(locations, ((void *const *)node)[word], NULL)) {
            location_word = word;
        }
    }
}

bool debugify_can_be_read(void)
{
    return location_word != 0;
}

unsigned debugify_read(const void *node)
{
    LLVMMetadataRef location = location_word && locations->len ? ((void *const *)node)[location_word] : NULL;
    return location ? llvm.DILocationGetLine(location) : 0;
}

static unsigned line_of(uintptr_t word)
{
    return word >= heap_start ? GPOINTER_TO_UINT(g_hash_table_lookup(lines, (void *)word)) : 0;
}

/* Only the heap below the break is known to be readable. */
__attribute__((no_sanitize("address"))) unsigned debugify_guess(const uintptr_t *registers,
                                                                size_t register_count, const uintptr_t *stack)
{
    uintptr_t heap_end = (uintptr_t)sbrk(0) - NODE_WORDS * sizeof(uintptr_t);
    unsigned line = 0;
    for (size_t i = 0; !line && locations && locations->len && i < register_count + STACK_WORDS; i++) {
        uintptr_t word = i < register_count ? registers[i] : stack[i - register_count];
        bool is_object = word >= heap_start && word < heap_end && word % sizeof word == 0;
        line = line_of(word);
        for (unsigned member = 1; !line && is_object && member < NODE_WORDS; member++) {
            line = line_of(((const uintptr_t *)word)[member]);
        }
    }
    return line;
}
