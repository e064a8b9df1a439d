/* Specialized metadata nodes, such as !DILocation(line: 3, scope: !7). Any node may be NULL. */
#pragma once

#include "ir/entity.h"

bool metadata_is(const Entity *node, const char *kind);
/* Without its quotes; NULL if the node lacks it. */
char *metadata_field(const Entity *node, const char *name);
const Entity *metadata_follow(Scope *scope, const Entity *node, const char *field);
/* The !dbg node in an instruction's text, a function's suffix or what follows a global's initializer. */
const Entity *metadata_debug_node(Scope *scope, const char *text);
