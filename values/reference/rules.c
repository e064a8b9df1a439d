#include "values/reference/rules.h"

#include "base/text.h"
#include "codegen/target/machine.h"
#include "ir/attributes.h"
#include "ir/literal.h"

#include <string.h>

/* An attribute, or the llc flag of the same name with or without "enable-". */
static const struct {
    const char *names;
    const char *neutral; /* the values with which it does nothing */
    unsigned flags;
    bool may_flush;
} relaxations[] = {
    {"unsafe-fp-math less-precise-fpmad nvptx-prec-* nvptx-approx-* nvptx-rsqrt-* reciprocal-estimates",
     "false", FLAG_FAST, true},
    {"approx-func-fp-math", "false 0", FLAG_AFN},
    {"no-nans-fp-math", "false 0", FLAG_NNAN},
    {"no-infs-fp-math", "false 0", FLAG_NINF},
    {"no-signed-zeros-fp-math", "false 0", FLAG_NSZ},
    {"fp-contract nvptx-fma-level", "on off 0", FLAG_CONTRACT},
    {"denormal-fp-math denormal-fp-math-f32 denormal_fpenv(* nvptx-f32ftz", "ieee ieee,ieee false", 0, true},
};

/* These steer how code is made, and not what it computes. */
static const char harmless_flags[] =
    "code-model filetype target-abi float-abi meabi exception-model thread-model frame-pointer debugger-tune "
    "*regalloc pre-RA-sched post-RA-scheduler misched* spirv-ext *-syntax fast-isel* global-isel* verify-* "
    "function-sections data-sections align-* asm-verbose dwarf* trap-unreachable no-trap-after-noreturn "
    "tail-dup-* tail-merge-* *-jump-table-* jump-is-expensive expand-*-bits mgpopt mxgot mno-ldc1-sdc1 "
    "mno-check-zero-division mips-compact-branches opaque-pointers stackrealign nvptx-short-ptr "
    "nvptx-sched4reg enable-machine-outliner enable-shrink-wrap enable-misched enable-post-misched "
    "enable-tail-merge enable-ipra enable-no-trapping-fp-math disable-tail-* disable-lsr disable-cgp* "
    "disable-machine-* disable-branch-fold disable-block-placement disable-copyprop disable-peephole "
    "disable-post-ra disable-constant-hoisting disable-verify combiner-*";

/* The reference refuses recursion, synchronizes with nobody and gives up on long loops, so the promises hold.
 */
static const char harmless_attributes[] =
    "unnamed_addr local_unnamed_addr align alwaysinline cold convergent hot inlinehint minsize mustprogress "
    "nobuiltin nocallback noduplicate nofree noimplicitfloat noinline nomerge nonlazybind norecurse "
    "noredzone "
    "nosync nounwind optnone optsize ssp sspstrong sspreq strictfp uwtable uwtable(* willreturn "
    "argmemonly readnone readonly writeonly memory(* alignstack(* target-cpu target-features tune-cpu "
    "frame-pointer no-trapping-math stack-protector-buffer-size min-legal-vector-width prefer-vector-width "
    "uniform-work-group-size no-builtin* no-jump-tables disable-tail-calls use-soft-float stackrealign "
    "vscale_range(1,16) vscale_range(2,1024) sign-return-address* branch-target-enforcement "
    "guarded-control-stack "
    "nvvm.maxntid nvvm.reqntid nvvm.minctasm nvvm.maxnreg amdgpu-no-* amdgpu-flat-work-group-size";

static bool relax(Rules *rules, const char *name, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(relaxations); i++) {
        if (text_has_glob(relaxations[i].names, name)) {
            /* For these, it is "false" that relaxes. */
            if (g_str_has_prefix(name, "nvptx-prec-") || !*value ||
                !text_has_word(relaxations[i].neutral, value)) {
                rules->flags |= relaxations[i].flags;
                rules->may_flush |= relaxations[i].may_flush;
            }
            return true;
        }
    }
    return false;
}

const char *rules_for_target(Rules *rules, Compiler *compiler, const Target *target)
{
    const Backend *backend = target_backend(target);
    *rules = (Rules){layout_of(machine_layout(compiler, target)),
                     .has_loose_division = g_str_has_prefix(target->triple, "spir"),
                     .flat_space = backend->is_gpu ? backend->flat_space : -1};
    g_auto(GStrv) flags = g_strsplit(target->flags ? target->flags : "", "\n", -1);
    for (char **flag = flags; *flag; flag++) {
        const char *bare = *flag + strspn(*flag, "-");
        g_autofree char *name = g_strndup(bare, strcspn(bare, "="));
        const char *value = bare + strlen(name) + (bare[strlen(name)] == '=');
        if (*name && !text_has_glob(harmless_flags, name) &&
            !relax(rules, name + (g_str_has_prefix(name, "enable-") ? strlen("enable-") : 0), value)) {
            g_autofree char *reason = g_strdup_printf("the reference does not know what -%s allows", name);
            return text_intern(reason);
        }
    }
    return NULL;
}

static unsigned denied_by_effect(const char *effect)
{
    return g_str_equal(effect, "readwrite") ? 0
           : g_str_equal(effect, "read")    ? ACCESS_WRITE
           : g_str_equal(effect, "write")   ? ACCESS_READ
                                            : ACCESS_READ | ACCESS_WRITE;
}

unsigned rules_denied_by(const char *attribute)
{
    if (!g_str_has_prefix(attribute, "memory(")) {
        return (text_has_word("readnone readonly", attribute) ? ACCESS_WRITE : 0) |
               (text_has_word("readnone writeonly", attribute) ? ACCESS_READ : 0);
    }
    /* The default comes first. All that a function can reach here, it reaches through its arguments. */
    unsigned denied = ACCESS_READ | ACCESS_WRITE;
    g_auto(GStrv) items = literal_items(attribute);
    for (char **item = items; *item; item++) {
        if (g_str_has_prefix(*item, "argmem: ")) {
            denied = denied_by_effect(*item + strlen("argmem: "));
        } else if (!strchr(*item, ':')) {
            denied = denied_by_effect(*item);
        }
    }
    return denied;
}

const char *rules_apply_attributes(Rules *rules, Scope *scope, const char *list, unsigned *denied)
{
    for (Attribute attribute = {0}; attributes_next(list, &attribute);) {
        const Entity *group = *attribute.start == '#' ? scope_find(scope, attribute.key) : NULL;
        const char *unknown = group ? rules_apply_attributes(rules, NULL, group->attributes, denied) : NULL;
        if (unknown) {
            return unknown;
        }
        if (!group && !g_ascii_isdigit(*attribute.start) &&
            !text_has_glob(harmless_attributes, attribute.key) &&
            !relax(rules, attribute.key, attribute.value)) {
            return attribute.key;
        }
        *denied |= rules_denied_by(attribute.key);
    }
    return NULL;
}
