/* Operations that move lanes by distances that are known only at run time. */
#pragma once

#include "fallback/site.h"

/* Each gives the whole result, or NULL, having emitted nothing, if memory ran out. */
Value slide_reverse(Emitter *e, const Site *site);
Value slide_splice(Emitter *e, const Site *site);
Value slide_compress(Emitter *e, const Site *site);
