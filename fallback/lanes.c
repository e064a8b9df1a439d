/* Operations that move, count or pick the lanes of fixed vectors, with nothing but constant lane numbers. */
#include "fallback/memory.h"
#include "fallback/platform.h"
#include "fallback/rewrite.h"

#include <string.h>

static unsigned lanes_of(Value x)
{
    return LLVMGetVectorSize(type_of(x));
}

static int64_t immediate(Value x)
{
    return LLVMConstIntGetSExtValue(x);
}

static Value lane_number(Emitter *e, unsigned index)
{
    return integer(int_type(e, 64), index);
}

static Value as_number(Emitter *e, Value x)
{
    return resize(e, int_type(e, 64), x);
}

/* Lane `index` of x, for a 64-bit index that need not be constant; arbitrary if it is out of range. */
static Value picked(Emitter *e, Value x, Value index)
{
    if (LLVMIsAConstantInt(index)) {
        return lane(e, x, LLVMConstIntGetZExtValue(index) % lanes_of(x));
    }
    Value result = lane(e, x, 0);
    for (unsigned i = 1; i < lanes_of(x); i++) {
        Value here = equal(e, index, lane_number(e, i));
        result = choose(e, here, lane(e, x, i), result);
    }
    return result;
}

/* Lane `index` of the first `count` lanes of x followed by y. */
static Value picked_of_two(Emitter *e, Value x, Value count, Value y, Value index)
{
    Value in_first = below(e, index, count);
    if (LLVMIsAConstantInt(in_first)) {
        return LLVMIsNull(in_first) ? picked(e, y, subtract(e, index, count)) : picked(e, x, index);
    }
    Value first = picked(e, x, index);
    return choose(e, in_first, first, picked(e, y, subtract(e, index, count)));
}

/* Each of these gives lane i of the result. */

static Value shuffle(Emitter *e, const Site *site, unsigned i)
{
    int from = LLVMGetMaskValue(site->instruction, i);
    unsigned count = lanes_of(site->operands[0]);
    return from < 0 ? LLVMConstNull(scalar_of(site->result))
                    : lane(e, site->operands[from / count], from % count);
}

static Value insert_element(Emitter *e, const Site *site, unsigned i)
{
    Value here = equal(e, as_number(e, site->operands[2]), lane_number(e, i));
    return choose(e, here, site->operands[1], lane(e, site->operands[0], i));
}

static Value reverse(Emitter *e, const Site *site, unsigned i)
{
    Value x = site->operands[0];
    Value count = site->count == 3 ? as_number(e, site->operands[2]) : lane_number(e, lanes_of(x));
    return picked(e, x, subtract(e, count, lane_number(e, i + 1)));
}

static Value splice(Emitter *e, const Site *site, unsigned i)
{
    const Value *x = site->operands;
    Value count = site->count == 6 ? as_number(e, x[4]) : lane_number(e, lanes_of(x[0]));
    Value start = resize_signed(e, type_of(count), x[2]);
    if (site_is(site, "llvm.vector.splice.right")) {
        start = subtract(e, count, start);
    } else if (LLVMIsAConstantInt(start) && immediate(start) < 0) {
        start = add(e, count, start);
    }
    return picked_of_two(e, x[0], count, x[1], add(e, start, lane_number(e, i)));
}

static Value interleave(Emitter *e, const Site *site, unsigned i)
{
    return lane(e, site->operands[i % site->count], i / site->count);
}

static Value extract(Emitter *e, const Site *site, unsigned i)
{
    return lane(e, site->operands[0], immediate(site->operands[1]) + i);
}

static Value insert(Emitter *e, const Site *site, unsigned i)
{
    unsigned within = i - immediate(site->operands[2]);
    return within < lanes_of(site->operands[1]) ? lane(e, site->operands[1], within)
                                                : lane(e, site->operands[0], i);
}

static Value step(Emitter *e, const Site *site, unsigned i)
{
    (void)e;
    return integer(scalar_of(site->result), i);
}

static Value lane_mask(Emitter *e, const Site *site, unsigned i)
{
    Value base = site->operands[0];
    Value limit = site->operands[1];
    Type wide = width_of(type_of(base)) < 32 ? int_type(e, 32) : type_of(base);
    Value room = resize(e, wide, subtract(e, limit, base));
    Value any = below(e, base, limit);
    return bit_and(e, any, above(e, room, like(room, i)));
}

static Value compress(Emitter *e, const Site *site, unsigned i)
{
    Value result = lane(e, site->operands[2], i);
    Value active_before = lane_number(e, 0);
    for (unsigned from = 0; from < lanes_of(site->operands[0]); from++) {
        Value active = lane(e, site->operands[1], from);
        if (from >= i) {
            Value here = bit_and(e, active, equal(e, active_before, lane_number(e, i)));
            result = choose(e, here, lane(e, site->operands[0], from), result);
        }
        active_before = add(e, active_before, as_number(e, active));
    }
    return result;
}

static Value match(Emitter *e, const Site *site, unsigned i)
{
    Value x = settled(e, lane(e, site->operands[0], i));
    Value found = truth(e, false);
    for (unsigned needle = 0; needle < lanes_of(site->operands[1]); needle++) {
        found = bit_or(e, equal(e, x, lane(e, site->operands[1], needle)), found);
    }
    return choose(e, lane(e, site->operands[2], i), found, truth(e, false));
}

static Value partial_sum(Emitter *e, const Site *site, unsigned i)
{
    Value sum = lane(e, site->operands[0], i);
    for (; i < lanes_of(site->operands[1]); i += lanes_of(site->operands[0])) {
        sum = add(e, sum, lane(e, site->operands[1], i));
    }
    return sum;
}

/* Matrices lie column after column. */
static Value transpose(Emitter *e, const Site *site, unsigned i)
{
    unsigned rows = immediate(site->operands[1]);
    unsigned columns = immediate(site->operands[2]);
    return lane(e, site->operands[0], i % columns * rows + i / columns);
}

/* Each of these gives the whole result. */

static Value extract_element(Emitter *e, const Site *site)
{
    return picked(e, site->operands[0], as_number(e, site->operands[1]));
}

static Value deinterleave(Emitter *e, const Site *site)
{
    unsigned ways = LLVMCountStructElementTypes(site->result);
    Value result = LLVMGetPoison(site->result);
    for (unsigned way = 0; way < ways; way++) {
        Value part = LLVMGetPoison(LLVMStructGetTypeAtIndex(site->result, way));
        for (unsigned i = 0; i < lanes_of(part); i++) {
            part = with_lane(e, part, i, lane(e, site->operands[0], i * ways + way));
        }
        result = LLVMBuildInsertValue(e->builder, result, part, way, "");
    }
    return result;
}

static Value first_nonzero(Emitter *e, const Site *site)
{
    const Value *x = site->operands;
    bool predicated = site->count == 4;
    Value first = predicated ? resize(e, site->result, x[3]) : integer(site->result, lanes_of(x[0]));
    for (unsigned i = lanes_of(x[0]); i-- > 0;) {
        Value found = is_nonzero(e, lane(e, x[0], i));
        found = predicated ? choose(e, is_active(e, x[2], x[3], i), found, truth(e, false)) : found;
        first = choose(e, found, integer(site->result, i), first);
    }
    return first;
}

static Value last_active(Emitter *e, const Site *site)
{
    Value result = site->operands[2];
    for (unsigned i = 0; i < lanes_of(site->operands[0]); i++) {
        Value active = lane(e, site->operands[1], i);
        result = choose(e, active, lane(e, site->operands[0], i), result);
    }
    return result;
}

static Value histogram(Emitter *e, const Site *site)
{
    const char *kind = site_after(site, "llvm.experimental.vector.histogram.");
    Value amount = site->operands[1];
    unsigned alignment = platform_alignment(e, type_of(amount));
    for (unsigned i = 0; i < lanes_of(site->operands[0]); i++) {
        Place bucket = {lane(e, site->operands[0], i), alignment};
        Value active = is_active(e, site->operands[2], NULL, i);
        store_if(e, active, bucket, combined(e, kind, load_if(e, active, bucket, amount), amount));
    }
    return NULL;
}

/* By the start of the name, less any "experimental.", which many have lost since LLVM 15. */
static const struct {
    const char *name;
    const char *shape; /* see has_shape() */
    Value (*each_lane)(Emitter *e, const Site *site, unsigned i);
    Value (*whole)(Emitter *e, const Site *site);
} rules[] = {
    {"shufflevector", "vvv", shuffle},
    {"insertelement", "vv", insert_element},
    {"extractelement", ".v", .whole = extract_element},
    {"vector.reverse", "vv", reverse},
    {"vp.reverse", "vv", reverse},
    {"vector.splice", "vvv", splice},
    {"vp.splice", "vvv", splice},
    {"vector.interleave", "vv", interleave},
    {"vector.deinterleave", ".v", .whole = deinterleave},
    {"vector.extract.last.active", ".v", .whole = last_active},
    {"vector.extract", "vv", extract},
    {"vector.insert", "vvv", insert},
    {"stepvector", "m", step},
    {"get.active.lane.mask", "bii", lane_mask},
    {"vector.compress", "vv", compress},
    {"vector.match", "bvv", match},
    {"vector.partial.reduce.", "vvv", partial_sum},
    {"matrix.transpose", "vv", transpose},
    {"cttz.elts", "im", .whole = first_nonzero},
    {"vp.cttz.elts", "im", .whole = first_nonzero},
    {"vector.histogram.", ".vi", .whole = histogram},
};

/* A letter for the result, then for the first operands: v, a vector of the same element as each other v;
 * m, a vector of integers; b, one of i1; i, an integer. */
static bool has_shape(const Site *site, const char *shape)
{
    Type element = NULL;
    for (unsigned i = 0; shape[i]; i++) {
        Type type = i ? type_of(site->operands[i - 1]) : site->result;
        element = !element && shape[i] == 'v' ? scalar_of(type) : element;
        bool of_integers = LLVMGetTypeKind(scalar_of(type)) == LLVMIntegerTypeKind;
        bool fits = shape[i] == 'v' ? scalar_of(type) == element
                                    : of_integers && (shape[i] != 'b' || width_of(scalar_of(type)) == 1);
        if (shape[i] != '.' && (!fits || is_vector(type) == (shape[i] == 'i'))) {
            return false;
        }
    }
    return true;
}

Rewrite rewrite_lanes(Emitter *e, const Site *site)
{
    /* These two are what the others are made of. */
    if ((site_is(site, "insertelement") || site_is(site, "extractelement")) &&
        LLVMIsAConstant(site->operands[site->count - 1])) {
        return (Rewrite){0};
    }
    const char *name = site_after(site, "llvm.experimental.");
    name = name ? name : site_is_intrinsic(site) ? site_after(site, "llvm.") : site->operation;
    for (size_t i = 0; i < COUNT(rules); i++) {
        if (strncmp(name, rules[i].name, strlen(rules[i].name)) != 0) {
            continue;
        }
        if (!has_shape(site, rules[i].shape) ||
            (rules[i].each_lane == interleave && LLVMGetVectorSize(site->result) % site->count)) {
            return ILL_TYPED;
        }
        if (rules[i].whole) {
            return (Rewrite){"lanes", rules[i].whole(e, site)};
        }
        Value result = LLVMGetPoison(site->result);
        for (unsigned index = 0; index < lanes_of(result); index++) {
            result = with_lane(e, result, index, rules[i].each_lane(e, site, index));
        }
        return (Rewrite){"lanes", result};
    }
    return (Rewrite){0};
}
