#include "ir/family.h"

#include "base/text.h"

#include <string.h>

/* First match wins. */
static const Family families[] = {
    {"Vector-predicated rounding and comparison",
     "vp.ceil vp.floor vp.*rint vp.nearbyint vp.round* vp.m??imum vp.copysign vp.is.fpclass", "vp_*",
     AUDIENCE_SCALABLE, true},
    {"Strided access", "vp.strided.*", "*vp_strided*", AUDIENCE_SCALABLE, true},
    {"Vector predication", "vp.*", "*vp_*", AUDIENCE_SCALABLE},
    {"Interleaving", "vector.*interleave*", "vector_*interleave", AUDIENCE_SCALABLE, true},
    {"Loop dependence masking", "loop.dependence.*", "loop_dependence*", AUDIENCE_SCALABLE, true},
    {"Partial reduction", "vector.partial.reduce.*", "partial_reduce*", AUDIENCE_SCALABLE, true},
    {"Vector length", "vscale get.vector.length", "vscale", AUDIENCE_SCALABLE, true},
    {"This vectorizer's intrinsic",
     "stepvector cttz.elts get.active.lane.mask vector.extract* vector.insert vector.splice* vector.reverse "
     "vector.match vector.compress vector.histogram.*",
     "step_vector *_subvector vector_*", AUDIENCE_SCALABLE},
    {"Constrained floating point", "constrained.*", "fm??imum", AUDIENCE_CPU, true},
    {"The floating-point environment", "*et.fpenv *et.fpmode ?et.rounding",
     "*et_fpenv* *et_fpmode ?et_rounding", AUDIENCE_CPU, true},
    {"Fixed-point division", "?div.fix*", "?divrem ?divfix*", AUDIENCE_ALL, true},
    {"Fixed-point multiplication", "?mul.fix*", "?mul_lohi ?mulfix*", AUDIENCE_ALL, true},
    {"Carry-less multiplication", "clmul", "clmul*", AUDIENCE_ALL, true},
};

const Family *family_of(const char *operation)
{
    if (!operation || !g_str_has_prefix(operation, "llvm.")) {
        return NULL;
    }
    const char *name = operation + strlen("llvm.");
    name += g_str_has_prefix(name, "experimental.") ? strlen("experimental.") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (text_has_glob(families[i].operations, name)) {
            return &families[i];
        }
    }
    return NULL;
}
