#include "generator/catalogue/hints.h"

#include "base/text.h"

#include <string.h>

/* Valid IR, but not for a back end: a maintainer would only ask which front end left it in. */
static const struct {
    const char *names;
    const char *reason;
    const char *unless_in_triple;
} withheld[] = {
    {"llvm.coro.* llvm.instrprof.* llvm.type.* llvm.public.type.test llvm.icall.branch.funnel llvm.matrix.* "
     "llvm.experimental.guard llvm.experimental.widenable.condition llvm.preserve.* llvm.ssa.copy "
     "llvm.allow.* "
     "llvm.alloc.token.id llvm.structured.gep llvm.protected.field.ptr llvm.experimental.memset.pattern",
     "a middle-end pass must remove it before code generation"},
    {"llvm.eh.* llvm.seh.* llvm.gc* llvm.experimental.gc.* llvm.objc.* llvm.swift.* llvm.local* "
     "llvm.call.preallocated.* llvm.callbr.* llvm.experimental.deoptimize llvm.experimental.patchpoint* "
     "llvm.experimental.stackmap llvm.xray.* llvm.asan.* llvm.hwasan.* llvm.ptrauth.* llvm.stackguard "
     "llvm.stackprotector llvm.*.trampoline llvm.codeview.* llvm.sponentry llvm.addressofreturnaddress "
     "llvm.pcmarker llvm.pseudoprobe llvm.reloc.none llvm.cond.loop llvm.load.relative",
     "it belongs to one runtime, platform or instrumentation pass"},
    {"llvm.*loop.iterations llvm.loop.decrement* llvm.amdgcn.if llvm.amdgcn.else llvm.amdgcn.if.break "
     "llvm.amdgcn.loop llvm.amdgcn.end.cf llvm.amdgcn.unreachable",
     "only a back end's own passes may create it"},
    {"llvm.spv.alloca* llvm.spv.assign.* llvm.spv.assume llvm.spv.bitcast llvm.spv.cmpxchg "
     "llvm.spv.const.composite "
     "llvm.spv.expect llvm.spv.extract* llvm.spv.gep llvm.spv.in[is]* llvm.spv.inline.asm "
     "llvm.spv.lifetime.* llvm.spv.load "
     "llvm.spv.*.merge llvm.spv.ptrcast llvm.spv.store llvm.spv.switch llvm.spv.track.constant "
     "llvm.spv.un[dr]* llvm.spv.value.md",
     "only a back end's own passes may create it"},
    {"llvm.spv.resource.* llvm.spv.pushconstant.*", "it needs a resource type and a binding made for it"},
    {"llvm.spv.[a-fh-mo-ru-v]* llvm.spv.n[co]* llvm.spv.s[a-t]* llvm.spv.wave.* llvm.spv.group.memory.*",
     "it is for shaders, not for OpenCL kernels", "vulkan"},
    {"llvm.dbg.* llvm.read_*register llvm.write_register llvm.va_* llvm.experimental.noalias.scope.decl "
     "llvm.experimental.convergence.* llvm.amdgcn.reloc.constant llvm.nvvm.reflect llvm.nvvm.texsurf.handle*",
     "it needs a function, a global or metadata made for it"},
};

enum {
    ANY_SLOT = 99
};

#define IMAGE_SAMPLES "llvm.amdgcn.image.sample* llvm.amdgcn.image.gather4* llvm.amdgcn.image.getlod*"
#define BUFFER_TYPES                                                                                         \
    "float,i32,i16,i8,half,bfloat,i64,double,<2 x float>,<3 x float>,<4 x float>,<2 x i32>,<3 x i32>,<4 x "  \
    "i32>,<2 x half>,<3 x half>,<4 x half>,<8 x half>,<2 x i16>,<4 x i16>,<8 x i16>,<2 x bfloat>,<4 x "      \
    "bfloat>,<2 x i64>,<2 x double>"
#define MATRIX(result) "llvm.amdgcn.*wmma*." result ".[0-9]*"

/* The first match wins. A negative slot counts from the last. */
static const struct {
    const char *names;
    int slot;
    const char *types;
    int since; /* LLVM version */
} slots[] = {
    /* The LangRef restricts these, but the verifier lets any vector through. */
    {"llvm.vector.partial.reduce.fadd", 0, "<4 x float>,<2 x float>"},
    {"llvm.vector.partial.reduce.fadd", 1, "<4 x float>,<8 x float>"},
    {"llvm.vp.fptosi llvm.vp.fptoui llvm.vp.l*rint llvm.vp.ptrtoint", 0, "integers"},
    {"llvm.vp.fptosi llvm.vp.fptoui llvm.vp.l*rint", 1, "floats"},
    {"llvm.vp.?itofp", 0, "floats"},
    {"llvm.vp.?itofp llvm.vp.inttoptr llvm.vp.cttz.elts", 1, "integers"},
    {"llvm.vp.fsh? llvm.vp.add llvm.vp.sub llvm.vp.mul llvm.vp.[su]div llvm.vp.[su]rem llvm.vp.and "
     "llvm.vp.or "
     "llvm.vp.xor llvm.vp.shl llvm.vp.?shr llvm.vp.[su]m?? llvm.vp.*.sat llvm.vp.abs llvm.vp.b* llvm.vp.ct?z "
     "llvm.vp.ctpop "
     "llvm.vp.icmp llvm.vp.reduce.[!f]* llvm.vector.reduce.[!f]* llvm.experimental.vector.match",
     ANY_SLOT, "integers"},
    {"llvm.vp.f* llvm.vp.c[eo]* llvm.vp.m??num llvm.vp.m??imum llvm.vp.nearbyint llvm.vp.r[io]* llvm.vp.sqrt "
     "llvm.vp.is.fpclass llvm.*.reduce.f* llvm.fptrunc.round",
     ANY_SLOT, "floats"},
    {"llvm.*vector.partial.reduce.add", 0, "<4 x i32>,<2 x i32>"},
    {"llvm.*vector.partial.reduce.add", 1, "<4 x i32>,<8 x i32>,<16 x i32>"},
    {"llvm.loop.dependence.* llvm.get.active.lane.mask", 0, "masks"},
    {"llvm.get.active.lane.mask", 1, "i32,i64"},
    {"llvm.experimental.cttz.elts llvm.vp.cttz.elts", 0, "i32,i64"},
    {"llvm.experimental.cttz.elts", 1, "masks"},
    {"llvm.experimental.vector.histogram.*", 0, "<4 x ptr>,<2 x ptr>"},
    {"llvm.experimental.vector.histogram.*", 1, "i32,i8,i64"},
    {"llvm.l*round llvm.l*rint llvm.*.constrained.l*round llvm.*.constrained.l*rint", 0, "words"},
    {"llvm.frexp llvm.ldexp llvm.powi llvm.*.constrained.ldexp", 1, "ints"},
    {"llvm.?cmp", 0, "ints"},
    {"llvm.mem*", -1, "i64,i32"},
    {"llvm.experimental.vp.strided.*", -1, "i64,i32"},
    {"llvm.objectsize", 0, "i64,i32"},
    {"llvm.vscale llvm.annotation "
     "llvm.experimental.get.vector.length "
     "llvm.get.dynamic.area.offset llvm.?et.fpenv llvm.?et.fpmode",
     ANY_SLOT, "i32,i64"},
    {"llvm.convert.*.fp16", 0, "float,double"},
    {"llvm.vector.*interleave3", 0, "<6 x i32>,<12 x float>,<3 x i16>"},
    {"llvm.vector.*interleave5", 0, "<10 x i32>,<10 x float>"},
    {"llvm.vector.*interleave6", 0, "<12 x i32>,<12 x float>"},
    {"llvm.vector.*interleave7", 0, "<14 x i32>,<14 x float>"},
    {"llvm.vector.*interleave8", 0, "<16 x i32>,<16 x float>"},
    {"llvm.stacksave llvm.stackrestore llvm.stackaddress llvm.frameaddress", 0, HINT_STACK},
    {"llvm.ptrmask", 0, "ptr"},
    {"llvm.ptrmask", 1, "words"},

    /* On types that the hardware lacks, these loop for seconds instead of failing. */
    {"llvm.amdgcn.rsq.clamp", 0, "float,double"},
    {"llvm.amdgcn.exp llvm.amdgcn.exp.row", 0, "float,i32,half,i16"},
    {"llvm.amdgcn.inverse.ballot", 0, "i64,i32"},

    {"llvm.amdgcn.?cmp", 0, "i64,i32"},
    {"llvm.amdgcn.icmp", 1, "i32,i64,i16,i1"},
    {"llvm.amdgcn.fcmp", 1, "float,double,half"},

    /* Memory operations take more types than registers do. With a status word, a load returns a pair. */
    {"llvm.amdgcn.struct.*.buffer.load llvm.amdgcn.struct.buffer.load *.struct.*.buffer.load.format "
     "*.struct.buffer.load.format",
     0, BUFFER_TYPES ",{ float, i32 },{ <2 x i32>, i32 },{ <3 x float>, i32 },{ <4 x float>, i32 }"},
    {"llvm.amdgcn.[rs]*buffer.load llvm.amdgcn.*buffer.load.format llvm.amdgcn.*buffer.store "
     "llvm.amdgcn.*buffer.store.format",
     0, BUFFER_TYPES},

    /* With several slots that take anything, a blind search would not hit on the types that the hardware has.
     */
    {IMAGE_SAMPLES, -1, "<4 x i32>", 20},
    {IMAGE_SAMPLES, -2, "<8 x i32>", 20},
    {"llvm.amdgcn.image.bvh*", ANY_SLOT, NULL},
    {"llvm.amdgcn.image.*", -1, "<8 x i32>", 20},
    {"llvm.amdgcn.image.atomic.pk.*", 0, "<2 x half>,<2 x bfloat>"},
    {"llvm.amdgcn.image.atomic.f* llvm.amdgcn.image.atomic.*.flt.*", 0, "float"},
    {"llvm.amdgcn.image.atomic.*", 0, "i32,i64"},
    {"llvm.amdgcn.image.*.nortn", ANY_SLOT, "float,half"},
    {"llvm.amdgcn.image.*", 0, "<4 x float>,<4 x half>"},
    {IMAGE_SAMPLES, ANY_SLOT, "float"},
    {"llvm.amdgcn.image.*", ANY_SLOT, "i32,i16"},
    {"llvm.amdgcn.*buffer.atomic.f*", 0, "float,double,<2 x half>,<2 x bfloat>"},
    {"llvm.amdgcn.*buffer.atomic.*", 0, "i32,i64,float,i16"},
    {"llvm.amdgcn.wmma.bf16*x32.bf16 llvm.amdgcn.swmmac.bf16*x64.bf16", 0, "<8 x bfloat>"},
    {MATRIX("f32"), 0, "<8 x float>,<4 x float>"},
    {MATRIX("f16"), 0, "<8 x half>,<16 x half>"},
    {MATRIX("bf16"), 0, "<8 x i16>,<16 x i16>,<8 x bfloat>"},
    {MATRIX("i32"), 0, "<8 x i32>,<4 x i32>"},
    {"llvm.amdgcn.swmmac.*", -1, "i16,i32"},
    {"llvm.amdgcn.wmma.*x32.bf16 llvm.amdgcn.swmmac.*x64.bf16", ANY_SLOT, "<16 x bfloat>,<8 x float>"},
    {"llvm.amdgcn.wmma.*x4.f32", ANY_SLOT, "<2 x float>"},
    {"llvm.amdgcn.wmma.*.f8f6f4", ANY_SLOT, "<16 x i32>"},
    {"llvm.amdgcn.*wmma*[0-9].f16*", ANY_SLOT, "<16 x half>,<8 x half>"},
    {"llvm.amdgcn.*wmma*[0-9].bf16*", ANY_SLOT, "<16 x i16>,<8 x i16>,<16 x bfloat>"},
    {"llvm.amdgcn.*wmma* llvm.amdgcn.mfma.scale.*", ANY_SLOT, "<8 x i32>,<4 x i32>,<2 x i32>,<16 x i32>"},
};

const char *hints_reason_to_withhold(const char *name, const char *triple)
{
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++) {
        bool is_exempt = withheld[i].unless_in_triple && strstr(triple, withheld[i].unless_in_triple);
        if (!is_exempt && text_has_glob(withheld[i].names, name)) {
            return withheld[i].reason;
        }
    }
    return NULL;
}

const char *hints_for_slot(const char *name, unsigned slot, unsigned slot_count, int major)
{
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        int wanted = slots[i].slot < 0 ? (int)slot_count + slots[i].slot : slots[i].slot;
        if ((wanted == ANY_SLOT || wanted == (int)slot) && major >= slots[i].since &&
            text_has_glob(slots[i].names, name)) {
            return slots[i].types;
        }
    }
    return NULL;
}

bool hints_is_class(const char *hint)
{
    return text_has_word("floats integers masks ints words", hint);
}

bool hints_class_holds(const char *hint, const Type *type)
{
    const Type *scalar = type->scalar;
    if (g_str_equal(hint, "floats")) {
        return scalar->kind == TYPE_FLOAT;
    }
    return scalar->kind == TYPE_INTEGER &&
           (g_str_equal(hint, "masks")   ? scalar->bits == 1
            : g_str_equal(hint, "ints")  ? scalar->bits == 32
            : g_str_equal(hint, "words") ? scalar->bits == 32 || scalar->bits == 64
                                         : true);
}

static bool is_conversion_sound(const char *name, const Type *to, const Type *from)
{
    return text_has_glob("llvm.fptrunc.round llvm.vp.trunc llvm.vp.fptrunc", name)
               ? to->scalar->bits < from->scalar->bits
           : text_has_glob("llvm.vp.?ext llvm.vp.fpext", name) ? to->scalar->bits > from->scalar->bits
                                                               : true;
}

bool hints_has_meaning(const char *name, const Type *const *types, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const char *hint = hints_for_slot(name, i, count, G_MAXINT);
        bool compares_pointers = g_str_equal(name, "llvm.vp.icmp") && types[i]->scalar->kind == TYPE_POINTER;
        if (hint && text_has_word("floats integers", hint) && !hints_class_holds(hint, types[i]) &&
            !compares_pointers) {
            return false;
        }
    }
    if (count && g_str_equal(name, "llvm.vp.bswap")) {
        return types[0]->scalar->bits % 16 == 0;
    }
    if (count && text_has_glob("*.vector.*interleave[2-8]", name)) {
        return types[0]->count % (unsigned)(name[strlen(name) - 1] - '0') == 0;
    }
    if (count > 1 && text_has_glob("*.partial.reduce.*", name)) {
        return types[0]->scalar == types[1]->scalar && types[0]->count &&
               types[1]->count % types[0]->count == 0;
    }
    return count < 2 || is_conversion_sound(name, types[0], types[1]);
}

bool hints_types_agree(const char *name, const Type *const *types, const Dialect *dialect)
{
    if (!types[0]) {
        return true;
    }
    if (g_str_equal(name, "llvm.ptrmask")) {
        return types[1] == type_integer(dialect_index_bits(dialect, types[0]->address_space));
    }
    /* The pointer that is written through is the first slot of llvm.mem*, and the second of a store. */
    const Type *written = g_str_has_prefix(name, "llvm.mem")                                   ? types[0]
                          : text_has_glob("llvm.masked.store llvm.*vp.*store *.scatter", name) ? types[1]
                          : strstr(name, ".histogram.")                                        ? types[0]
                                                                                               : NULL;
    if (written) {
        return dialect_is_writable(dialect, written->scalar->address_space);
    }
    return hints_has_meaning(name, types, types[1] ? 2 : 1) ||
           !text_has_glob("llvm.vp.* *interleave* *.partial.* *.round", name);
}

bool hints_slots_are_independent(const char *name)
{
    return text_has_glob("*.powi llvm.get.active.lane.mask *.cttz.elts", name);
}

bool hints_is_conversion(const char *name)
{
    return text_has_glob(
        "llvm.fpto?i.sat *.constrained.fp* *.constrained.?itofp llvm.fptrunc.round *.l*round *.l*rint", name);
}

bool hints_avoids_zero(const char *name)
{
    return g_str_has_prefix(name, "llvm.amdgcn.image.") ? !text_has_glob("*.atomic.* *.bvh*", name)
                                                        : strstr(name, ".fix") != NULL;
}

const char *hints_immediates(const char *name)
{
    /* The numbers of LLVM's predicates. */
    return g_str_equal(name, "llvm.amdgcn.icmp")   ? "32|33|34|35|36|37|38|39|40|41"
           : g_str_equal(name, "llvm.amdgcn.fcmp") ? "1|2|3|4|5|6|7|8|9|10|11|12|13|14"
                                                   : NULL;
}

unsigned hints_immediate_limit(const char *name, const Type *first_operand)
{
    return text_has_glob("llvm.[su]???.fix*", name) ? first_operand->scalar->bits
           : text_has_glob("*.splice*", name) ? first_operand->count
                                              : text_has_glob("llvm.vector.extract llvm.vector.insert", name);
}
