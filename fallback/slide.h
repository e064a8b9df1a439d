/* Operations that move lanes by distances that are known only at run time. */
#pragma once

#include "fallback/op.h"

/* Each gives the whole result, or NULL, having emitted nothing, if memory ran out. */
Value slide_reverse(Emitter *e, const Op *op);
Value slide_splice(Emitter *e, const Op *op);
Value slide_compress(Emitter *e, const Op *op);
