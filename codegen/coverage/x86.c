/* Instruction lengths and operands, from the opcode maps of the Intel manual (volume 2, appendix A). */
#include "codegen/coverage/x86.h"

#include <string.h>

enum {
    LONGEST_INSTRUCTION = 15,
    REX_W = 8,
    REX_R = 4,
    REX_X = 2,
    REX_B = 1,
};

/* What follows each opcode:
 *   .  nothing      b  imm8          z  imm16 or imm32    q  z, or imm64 with REX.W    w  imm16
 *   m  ModRM        B  ModRM and b   Z  ModRM and z       t  B for /0, else m          T  Z for /0, else m
 *   j  rel8         J  rel32         a  a 64-bit address  p  it is a prefix            -  unknown */
static const char one_byte_forms[] = "mmmmbz--mmmmbz--"
                                     "mmmmbz--mmmmbz--"
                                     "mmmmbzp-mmmmbzp-"
                                     "mmmmbzp-mmmmbzp-"
                                     "----------------"
                                     "................"
                                     "---mppppzZbB----"
                                     "jjjjjjjjjjjjjjjj"
                                     "BZ-Bmmmmmmmmmmmm"
                                     "..........-....."
                                     "aaaa....bz......"
                                     "bbbbbbbbqqqqqqqq"
                                     "BBw.--BZ-.--.---"
                                     "mmmm----mmmmmmmm"
                                     "jjjj----JJ-j----"
                                     "p-pp..tT..--..mm";

static const char two_byte_forms[] = "-m---.-----.-m--"
                                     "mmmmmmmmmmmmmmmm"
                                     "--------mmmmmmmm"
                                     "-.--------------"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "BBBBmmm.mmmmmmmm"
                                     "JJJJJJJJJJJJJJJJ"
                                     "mmmmmmmmmmmmmmmm"
                                     "--.mBm-----mBmmm"
                                     "mm-m--mmmmBmmmmm"
                                     "mmBmBBBm........"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmm-";

typedef struct {
    unsigned map; /* 0: one byte; 1: 0F; 2: 0F 38; 3: 0F 3A */
    uint8_t byte;
    bool vector;      /* VEX or EVEX */
    bool operand16;   /* 66 */
    bool odd_address; /* a segment or an address size */
} Opcode;

/* Returns the number of bytes up to and with the opcode. */
static size_t read_opcode(const uint8_t *bytes, Opcode *opcode, uint8_t *rex)
{
    size_t at = 0;
    for (; at < LONGEST_INSTRUCTION && one_byte_forms[bytes[at]] == 'p'; at++) {
        opcode->operand16 |= bytes[at] == 0x66;
        opcode->odd_address |= bytes[at] == 0x64 || bytes[at] == 0x65 || bytes[at] == 0x67;
    }
    if ((bytes[at] & 0xf0) == 0x40) {
        *rex = bytes[at++];
    }
    opcode->vector = bytes[at] == 0xc5 || bytes[at] == 0xc4 || bytes[at] == 0x62;
    if (bytes[at] == 0xc5) {
        opcode->map = 1;
        at += 2;
    } else if (opcode->vector) {
        opcode->map = bytes[at + 1] & 7;
        at += bytes[at] == 0xc4 ? 3 : 4;
    } else if (bytes[at] == 0x0f) {
        opcode->map = bytes[at + 1] == 0x38 ? 2 : bytes[at + 1] == 0x3a ? 3 : 1;
        at += opcode->map == 1 ? 1 : 2;
    }
    opcode->byte = bytes[at];
    return at + 1;
}

static char form_of(const Opcode *opcode)
{
    switch (opcode->map) {
    case 0:
        return opcode->vector ? '-' : one_byte_forms[opcode->byte];
    case 1:
        return two_byte_forms[opcode->byte];
    case 2:
        return 'm';
    case 3:
        return 'B';
    default:
        return '-';
    }
}

static uint16_t register_set(unsigned field, bool extended)
{
    return 1u << ((field & 7) + (extended ? 8 : 0));
}

/* Returns the length of ModRM, SIB and displacement. */
static size_t read_operands(const uint8_t *modrm, X86Instruction *instruction)
{
    unsigned mode = modrm[0] >> 6;
    unsigned base = modrm[0] & 7;
    bool has_sib = mode != 3 && base == 4;
    instruction->reg = register_set(modrm[0] >> 3, instruction->rex & REX_R);
    instruction->in_memory = mode != 3;
    if (has_sib) {
        /* The stack pointer's number means "no index". */
        instruction->rm = register_set(modrm[1] >> 3, instruction->rex & REX_X) & ~X86_RSP;
        base = modrm[1] & 7;
    }
    size_t length = has_sib ? 2 : 1;
    if (mode == 0 && base == 5) {
        instruction->rip_relative = !has_sib;
        return length + 4;
    }
    instruction->rm |= register_set(base, instruction->rex & REX_B);
    return length + (mode == 1 ? 1 : mode == 2 ? 4 : 0);
}

static size_t immediate_length(char form, const Opcode *opcode, uint8_t rex, unsigned extension)
{
    size_t word = opcode->operand16 && !(rex & REX_W) ? 2 : 4;
    switch (form) {
    case 'b':
    case 'B':
    case 'j':
        return 1;
    case 'w':
        return 2;
    case 'z':
    case 'Z':
        return word;
    case 'q':
        return rex & REX_W ? 8 : word;
    case 't':
        return extension == 0 ? 1 : 0;
    case 'T':
        return extension == 0 ? word : 0;
    case 'J':
        return 4;
    case 'a':
        return opcode->odd_address ? LONGEST_INSTRUCTION : 8; /* too long, so refused */
    default:
        return 0;
    }
}

static X86Kind kind_of(char form, const Opcode *opcode, unsigned extension, bool in_memory)
{
    if (opcode->vector) {
        return X86_OTHER;
    }
    switch (opcode->map << 8 | opcode->byte) {
    case 0x08a:
    case 0x1b6:
        return in_memory && !opcode->odd_address ? X86_LOAD_BYTE : X86_OTHER;
    case 0x0e8:
        return X86_CALL;
    case 0x0e9:
    case 0x0eb:
        return X86_JUMP;
    case 0x0ff:
        return extension == 2 ? X86_CALL : extension == 4 ? X86_JUMP_INDIRECT : X86_OTHER;
    case 0x0c2:
    case 0x0c3:
    case 0x0cc:
    case 0x0f4:
    case 0x10b:
        return X86_STOP;
    default:
        return form == 'j' || form == 'J' ? X86_BRANCH : X86_OTHER;
    }
}

bool x86_decode(const uint8_t *code, size_t available, X86Instruction *instruction)
{
    /* A padded copy lets every step read ahead unchecked. */
    uint8_t bytes[3 * LONGEST_INSTRUCTION] = {0};
    available = available < LONGEST_INSTRUCTION ? available : LONGEST_INSTRUCTION;
    memcpy(bytes, code, available);

    *instruction = (X86Instruction){.start = code};
    Opcode opcode = {0};
    size_t operands = read_opcode(bytes, &opcode, &instruction->rex);
    char form = form_of(&opcode);
    bool has_modrm = strchr("mBZtT", form);
    unsigned extension = bytes[operands] >> 3 & 7;
    size_t immediate = operands + (has_modrm ? read_operands(bytes + operands, instruction) : 0);
    size_t length = immediate + immediate_length(form, &opcode, instruction->rex, extension);
    if (form == '-' || form == 'p' || length > available) {
        return false;
    }
    instruction->length = length;
    instruction->modrm = has_modrm ? code + operands : NULL;
    instruction->kind = kind_of(form, &opcode, extension, instruction->in_memory);
    if (form == 'j') {
        instruction->target = (uintptr_t)code + length + (int8_t)bytes[immediate];
    } else if (form == 'J') {
        int32_t distance;
        memcpy(&distance, bytes + immediate, sizeof distance);
        instruction->target = (uintptr_t)code + length + distance;
    }
    return true;
}
