/* Decodes the instructions of a function, given the names that are in scope. */
#pragma once

#include "values/ptx/lexer.h"
#include "values/ptx/module.h"

/* A register, a run of them such as %r<9>, or a variable that a function declares. */
typedef struct {
    PtxLexer name;
    bool is_register;
    guint count; /* of a run; else 0 */
    guint width; /* in bits */
    guint slot;  /* for a variable, it holds the address */
} PtxLocal;

typedef struct {
    PtxLexer name;
    guint slot;
} PtxLabelUse;

typedef struct {
    PtxLexer lexer;
    PtxModule *module;
    PtxFunction *function;
    GArray *locals;     /* innermost last */
    GArray *label_uses; /* their slots are filled in when the function ends */
    GArray *operands;   /* of the present instruction */
    GString *buffer;
} PtxParser;

/* Gives the function a further slot. */
guint ptx_statement_add_slot(PtxParser *parser, guint64 value);
/* Appends one instruction. One that is not understood gets a problem, which only matters if it is reached. */
void ptx_statement_parse(PtxParser *parser);
