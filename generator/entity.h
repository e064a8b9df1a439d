/* A module's top-level lines other than function definitions: types, globals, declarations, metadata. */
#pragma once

#include "generator/type.h"

/* In the order in which they are printed; definitions go before ENTITY_DECLARATION. */
typedef enum {
    ENTITY_OTHER,
    ENTITY_TYPE,
    ENTITY_GLOBAL,
    ENTITY_DECLARATION,
    ENTITY_ATTRIBUTES,
    ENTITY_METADATA,
} EntityKind;

/* Immutable and shared. */
typedef struct {
    EntityKind kind;
    char *name; /* with its sigil; the text itself for a line without one */
    char *text;
    const char *intrinsic; /* "llvm.pow" for a declaration of llvm.pow.f64, if a comment said so; interned */
    guint64 immediates;    /* bit N: parameter N is an immarg */
} Entity;

Entity *entity_parse(const char *line);
Entity *entity_ref(const Entity *entity);
void entity_unref(Entity *entity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entity, entity_unref)

/* A module's entities by name: a GHashTable from name to Entity. NULL stands for an empty one. */
typedef GHashTable Scope;

const Entity *scope_find(Scope *scope, const char *name);
/* The body of a named struct; any other type is itself. */
const Type *scope_resolve(Scope *scope, const Type *type);
