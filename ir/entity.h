/* A module's top-level lines other than function definitions: types, globals, declarations, metadata. */
#pragma once

#include "ir/type.h"

/* In the order in which they are printed; definitions go before ENTITY_DECLARATION. */
typedef enum {
    ENTITY_OTHER,
    ENTITY_TYPE,
    ENTITY_GLOBAL,
    ENTITY_DECLARATION,
    ENTITY_ATTRIBUTES,
    ENTITY_METADATA,
} EntityKind;

/* The parts of a variable, an alias or an ifunc. */
typedef struct {
    const char *keyword; /* interned: "global", "constant", "alias" or "ifunc" */
    const Type *type;
    unsigned address_space;
    bool is_thread_local;
    size_t type_start;  /* in the entity's text */
    size_t initializer; /* where it starts; 0 if there is none */
    size_t end;         /* of the initializer, or else of the type */
} Global;

/* Immutable and shared. */
typedef struct {
    EntityKind kind;
    char *name; /* with its sigil; the text itself for a line without one */
    char *text;
    const char *intrinsic;  /* "llvm.pow" for a declaration of llvm.pow.f64, if a comment said so; interned */
    guint64 immediates;     /* bit N: parameter N is an immarg */
    const char *attributes; /* in the text: a group's, or those after a declaration's parameters; else "" */
    Global global;          /* for ENTITY_GLOBAL */
} Entity;

Entity *entity_parse(const char *line);
/* A line that declares the global, as another module would. */
char *entity_declaration(const Entity *global);
Entity *entity_ref(const Entity *entity);
void entity_unref(Entity *entity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entity, entity_unref)

/* A module's entities by name: a GHashTable from name to Entity. NULL stands for an empty one. */
typedef GHashTable Scope;

const Entity *scope_find(Scope *scope, const char *name);
/* The body of a named struct; any other type is itself. */
const Type *scope_resolve(Scope *scope, const Type *type);
