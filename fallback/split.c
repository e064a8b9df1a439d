/* Splits an element-wise operation on vectors into one operation per lane, and one on aggregates into one per
 * member. */
#include "fallback/expansion.h"
#include "fallback/rewrite.h"

#include <string.h>

static const char on_floats[] =
    " fneg fadd fsub fmul fdiv frem fcmp fptoui fptosi fptrunc fpext pow powi exp exp2 exp10 log log2 log10 "
    "sin"
    " cos tan sincos sincospi asin acos atan atan2 sinh cosh tanh sqrt fma fmuladd fabs copysign minimum "
    "maximum"
    " minnum maxnum minimumnum maximumnum floor ceil rint nearbyint round roundeven lround llround lrint "
    "llrint"
    " ldexp frexp modf is.fpclass canonicalize fptrunc.round fptosi.sat fptoui.sat arithmetic.fence ";

static const char on_integers[] =
    " add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp zext sext uitofp sitofp ptrtoint inttoptr"
    " addrspacecast ptrmask abs smin smax umin umax scmp ucmp ctpop ctlz cttz bitreverse bswap fshl fshr "
    "clmul"
    " sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat sadd.with.overflow uadd.with.overflow"
    " ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow smul.fix umul.fix "
    "smul.fix.sat"
    " umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat ";

static const char on_either[] = " select freeze trunc ";

static bool is_listed(const char *list, const Site *site)
{
    const char *name = site_is_intrinsic(site) ? site_after(site, "llvm.") : site->operation;
    size_t length = strlen(name);
    for (const char *at = length ? strstr(list + 1, name) : NULL; at; at = strstr(at + 1, name)) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

bool is_elementwise(const Site *site)
{
    return is_listed(on_floats, site) || is_listed(on_integers, site) || is_listed(on_either, site);
}

static unsigned lane_count(Type type)
{
    return is_vector(type) ? LLVMGetVectorSize(type) : 0;
}

bool has_uneven_lanes(const Site *site)
{
    if (!site_is_intrinsic(site) || !is_elementwise(site)) {
        return false;
    }
    unsigned count = lane_count(type_of(site->operands[0]));
    for (unsigned i = 1; i < site->count; i++) {
        if (is_vector(type_of(site->operands[i])) && lane_count(type_of(site->operands[i])) != count) {
            return true;
        }
    }
    return lane_count(is_pair(site->result) ? LLVMStructGetTypeAtIndex(site->result, 1) : site->result) !=
           count;
}

bool takes_floats(const Site *site)
{
    return is_listed(on_floats, site) || site_is(site, "llvm.trunc");
}

Type result_with(Emitter *e, Type result, Type from, Type to)
{
    if (is_pair(result)) {
        Type members[] = {result_with(e, LLVMStructGetTypeAtIndex(result, 0), from, to),
                          result_with(e, LLVMStructGetTypeAtIndex(result, 1), from, to)};
        return LLVMStructTypeInContext(e->context, members, 2, false);
    }
    return !from ? scalar_of(result) : result == from ? to : result;
}

static Value emit_lane(Emitter *e, const Site *site, unsigned index)
{
    Site scalar = *site;
    scalar.result = result_with(e, site->result, NULL, NULL);
    for (unsigned i = 0; i < site->count; i++) {
        if (is_vector(type_of(site->operands[i]))) {
            scalar.operands[i] = lane(e, site->operands[i], index);
        }
    }
    /* opt would pair the lanes of a canonicalize again, and SPIR-V's code for an intrinsic on i1 is invalid.
     */
    Type element = type_of(scalar.operands[0]);
    bool goes_on =
        site_is(site, "llvm.canonicalize") || (site_is_intrinsic(site) && element == int_type(e, 1));
    const Expansion *row = goes_on ? expansion_find(site->operation, element, scalar.result) : NULL;
    return row ? expansion_emit(e, row, scalar.result, scalar.operands) : site_emit(e, &scalar);
}

static Value by_members(Emitter *e, const Site *site)
{
    bool is_array = LLVMGetTypeKind(site->result) == LLVMArrayTypeKind;
    unsigned count = is_array ? LLVMGetArrayLength(site->result) : LLVMCountStructElementTypes(site->result);
    Value result = LLVMGetPoison(site->result);
    for (unsigned i = 0; i < count; i++) {
        Value x = member(e, site->operands[site->count - 1], i);
        x = site_is(site, "freeze") ? frozen(e, x)
                                    : choose(e, site->operands[0], member(e, site->operands[1], i), x);
        result = LLVMBuildInsertValue(e->builder, result, x, i, "");
    }
    return result;
}

Rewrite rewrite_by_splitting(Emitter *e, const Site *site)
{
    LLVMTypeKind kind = LLVMGetTypeKind(site->result);
    if ((kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) &&
        (site_is(site, "select") || site_is(site, "freeze"))) {
        Value x = site_is(site, "select") ? by_members(e, site)
                                          : sealed(e, site_outline(e, site, "freeze", by_members));
        return (Rewrite){"split", x};
    }
    if (!is_elementwise(site) || !is_vector(site_type(site))) {
        return (Rewrite){0};
    }
    bool paired = is_pair(site->result);
    Value first = LLVMGetPoison(paired ? LLVMStructGetTypeAtIndex(site->result, 0) : site->result);
    Value second = paired ? LLVMGetPoison(LLVMStructGetTypeAtIndex(site->result, 1)) : NULL;
    for (unsigned i = 0; i < LLVMGetVectorSize(site_type(site)); i++) {
        Value x = emit_lane(e, site, i);
        first = with_lane(e, first, i, paired ? member(e, x, 0) : x);
        second = paired ? with_lane(e, second, i, member(e, x, 1)) : NULL;
    }
    return (Rewrite){"split", paired ? pair(e, first, second) : first};
}
