/* Makes x86-64 code that is loaded in this process call a hook on its way. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define DETOUR_JUMP_LENGTH 5

typedef struct {
    uint8_t *site;
    uint8_t original[DETOUR_JUMP_LENGTH];
    uint8_t *stub;
} Detour;

/* `code` holds the X86Instructions of a whole function, which must not be running. Calls `hook` before
 * instruction `index`, below the red zone and with the stack unaligned. If that is an X86_LOAD_BYTE, whose
 * address must not involve rsp or rip, the hook gets the address in rdi. The hook must preserve the flags and
 * every register but rax and rdi. On failure nothing has changed and *why_not is a static string. */
bool detour_place(Detour *detour, const GArray *code, size_t index, void (*hook)(void), const char **why_not);

void detour_remove(const Detour *detour);
