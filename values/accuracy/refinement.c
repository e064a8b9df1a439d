/* Two properties. A poison or undef lane leaves right every lane that does not depend on it, before and after
 * opt -O2. And an operand that may be either of two values gives the result for one of them, never a blend.
 */
#include "values/accuracy/refinement.h"

#include "values/accuracy/indefinite.h"
#include "values/reference/inputs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Inputs that share a mask. It takes that many to see every lane that depends on another. */
    GROUP_SIZE = 64,
    CONTROL_WIDTH = 8
};

static const struct {
    KernelForm form;
    const char *when;
} forms[] = {{KERNEL_EXPANDED, "before opt"}, {KERNEL_OPTIMIZED, "after opt -O2"}};

typedef struct {
    const Check *check;
    const char *variant;
    const ValuesOptions *options;
    GRand *random;
    Measurement total;
    GError *error;
} Trial;

static void count(Trial *trial, bool holds, const char *fault)
{
    trial->total.input_count++;
    if (!holds) {
        trial->total.wrong_count++;
        trial->total.worst_ulps = INFINITY;
        g_strlcpy(trial->total.detail, fault, sizeof trial->total.detail);
    }
}

/* Another divisor, mask or length could make a division trap. */
static bool may_change(const Trial *trial, const Noise *noise, int operand)
{
    const char *name = trial->check->operation->name;
    bool divides =
        g_pattern_match_simple("llvm.vp.?div", name) || g_pattern_match_simple("llvm.vp.?rem", name);
    return noise->operands[operand].width && (operand == 0 || !divides);
}

/* Some bits of one lane, or one of its lowest, which keeps an index or a length plausible. */
static Bits random_flips(Trial *trial, const Noise *noise, int operand, int lane)
{
    int width = noise->operands[operand].width;
    Bits flips = bits_flip((Bits){0}, g_rand_int_range(trial->random, 0, MIN(width, 3)));
    if (width > 1 && g_rand_int_range(trial->random, 0, 4)) {
        for (size_t i = 0; i < G_N_ELEMENTS(flips.word); i++) {
            flips.word[i] = g_rand_int(trial->random);
            flips.word[i] = flips.word[i] << 32 | g_rand_int(trial->random);
        }
    }
    return bits_insert((Bits){0}, lane * width, bits_field(flips, 0, width));
}

/* Runs with FLIPS in those copies of the operand's noise whose bit is set in CHOICES. */
static void run_noisy(const Kernel *kernel, Noise *noise, int operand, Bits flips, uint32_t choices,
                      const Bits *operands, Bits *results)
{
    Bits *copies = noise->operands[operand].copies;
    for (int i = 0; i < NOISE_COPIES; i++) {
        copies[i] = choices >> i & 1 ? flips : (Bits){0};
    }
    kernel_run(kernel, operands, results);
    memset(copies, 0, NOISE_COPIES * sizeof *copies);
}

static bool try_wavering(Trial *trial)
{
    Noise noise;
    KernelEdits edits = indefinite_wavering(&noise);
    g_autoptr(Kernel) kernel =
        kernel_new_edited(trial->check, trial->variant, KERNEL_EXPANDED, &edits, &trial->error);
    g_autoptr(Inputs) inputs =
        inputs_new(trial->check, 0, trial->options->random_count, trial->options->seed);
    for (Bits operands[MAX_OPERANDS] = {0}; kernel && inputs_next(inputs, operands);) {
        int operand = g_rand_int_range(trial->random, 0, noise.operand_count);
        if (!may_change(trial, &noise, operand)) {
            continue;
        }
        int lane = g_rand_int_range(trial->random, 0, noise.operands[operand].lanes);
        Bits flips = random_flips(trial, &noise, operand, lane);
        Bits one[MAX_RESULTS], other[MAX_RESULTS], mixed[MAX_RESULTS];
        run_noisy(kernel, &noise, operand, flips, 0, operands, one);
        run_noisy(kernel, &noise, operand, flips, UINT32_MAX, operands, other);
        run_noisy(kernel, &noise, operand, flips, g_rand_int(trial->random), operands, mixed);
        count(trial, memcmp(mixed, one, sizeof one) == 0 || memcmp(mixed, other, sizeof other) == 0,
              "an undef operand gives a result that none of its values gives");
    }
    return kernel != NULL;
}

static bool double_lanes(Format *formats, int count)
{
    for (int i = 0; i < count; i++) {
        /* x86 moves a bfloat lane by way of float, which makes a signalling NaN quiet. */
        if (2 * formats[i].width > BITS_WIDTH || g_str_equal(formats[i].name, "bfloat")) {
            return false;
        }
        g_autofree char *name = g_strconcat("2x", formats[i].name, NULL);
        formats[i] = format_named(name);
    }
    return true;
}

/* Makes a scalar operation one on two lanes, of which the first must still agree with the reference. */
static bool try_beside_poison(Trial *trial)
{
    Check padded = *trial->check;
    if (!double_lanes(padded.operands, padded.operand_count) ||
        !double_lanes(padded.results, padded.result_count) || !kernel_exists(&padded, trial->variant)) {
        return true;
    }
    Spoil spoil = {EVERY_OPERAND, 1, g_rand_int_range(trial->random, 0, 4) == 0, true};
    KernelEdits edits = indefinite_spoiled(&spoil);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Kernel) kernel =
            kernel_new_edited(&padded, trial->variant, forms[i].form, &edits, &trial->error);
        if (!kernel) {
            return false;
        }
        measure_kernel(trial->check, trial->variant, kernel, NULL, trial->options, &trial->total);
    }
    return true;
}

/* One bit for each lane of each result: whether it differs. Any NaN is as good as another. */
static uint64_t differing_lanes(const Check *check, const Bits *a, const Bits *b)
{
    uint64_t lanes = 0;
    for (int i = 0; i < check->result_count; i++) {
        const Format *format = &check->results[i];
        for (int lane = 0; lane < format->lanes; lane++) {
            Bits x = bits_field(a[i], lane * format->width, format->width);
            Bits y = bits_field(b[i], lane * format->width, format->width);
            lanes =
                lanes << 1 | (!bits_equal(x, y) && !(number_is_nan(format, x) && number_is_nan(format, y)));
        }
    }
    return lanes;
}

typedef struct {
    Bits operands[GROUP_SIZE][MAX_OPERANDS];
    Bits expected[GROUP_SIZE][MAX_RESULTS];
    uint64_t dependent; /* the lanes that the original lets the spoiled one reach */
} Group;

/* The narrow operands after the first hold masks, lengths and indices, and are the same throughout. */
static bool draw_group(const Check *check, Inputs *inputs, Group *group)
{
    bool has_more = true;
    for (int n = 0; n < GROUP_SIZE; n++) {
        has_more = inputs_next(inputs, group->operands[n]);
        for (int i = 1; i < check->operand_count; i++) {
            if (check->operands[i].width * check->operands[i].lanes <= CONTROL_WIDTH) {
                group->operands[n][i] = group->operands[0][i];
            }
        }
    }
    return has_more;
}

static void consult_original(Trial *trial, const Kernel *original, Noise *noise, const Spoil *spoil,
                             Group *group)
{
    group->dependent = 0;
    for (int n = 0; n < GROUP_SIZE; n++) {
        Bits changed[MAX_RESULTS];
        kernel_run(original, group->operands[n], group->expected[n]);
        run_noisy(original, noise, spoil->operand, random_flips(trial, noise, spoil->operand, spoil->lane), 1,
                  group->operands[n], changed);
        group->dependent |= differing_lanes(trial->check, group->expected[n], changed);
    }
}

static bool try_spoiled(Trial *trial, const Kernel *original, Noise *noise, Spoil *spoil, size_t form)
{
    KernelEdits edits = indefinite_spoiled(spoil);
    g_autoptr(Kernel) kernel =
        kernel_new_edited(trial->check, trial->variant, forms[form].form, &edits, &trial->error);
    g_autofree char *fault =
        g_strdup_printf("%s in lane %d of operand %d spoils another lane %s",
                        spoil->is_undef ? "undef" : "poison", spoil->lane, spoil->operand, forms[form].when);
    g_autoptr(Inputs) inputs =
        inputs_new(trial->check, 0, trial->options->random_count, trial->options->seed);
    g_autofree Group *group = g_new0(Group, 1);
    for (bool has_more = kernel != NULL; has_more;) {
        has_more = draw_group(trial->check, inputs, group);
        consult_original(trial, original, noise, spoil, group);
        for (int n = 0; n < GROUP_SIZE; n++) {
            Bits results[MAX_RESULTS];
            kernel_run(kernel, group->operands[n], results);
            count(trial, !(differing_lanes(trial->check, group->expected[n], results) & ~group->dependent),
                  fault);
        }
    }
    return kernel != NULL;
}

/* Spoils a lane of each vector operand in turn, masks too, and compares with the unexpanded IR. */
static bool try_each_vector(Trial *trial, Measurement *out)
{
    const Check *check = trial->check;
    /* Without a mask, a reduction depends on every lane. */
    if (check->type.lanes == 1 || (check->results[0].lanes == 1 && !strstr(check->operation->name, ".vp."))) {
        return true;
    }
    Noise noise;
    KernelEdits edits = indefinite_noisy(&noise);
    Measurement on_death = *out;
    measure_conclude(out, STATUS_SKIPPED, "this LLVM cannot compile the original for the host");
    g_autoptr(Kernel) original =
        kernel_new_edited(check, trial->variant, KERNEL_ORIGINAL, &edits, &trial->error);
    *out = on_death;
    bool has_run = original != NULL;
    for (int i = 0; has_run && i < noise.operand_count; i++) {
        if (!may_change(trial, &noise, i) || noise.operands[i].lanes == 1) {
            continue;
        }
        Spoil spoil = {i, g_rand_int_range(trial->random, 0, noise.operands[i].lanes)};
        spoil.is_undef = g_rand_int_range(trial->random, 0, 4) == 0;
        for (size_t form = 0; has_run && form < G_N_ELEMENTS(forms); form++) {
            has_run = try_spoiled(trial, original, &noise, &spoil, form);
        }
    }
    return has_run;
}

void refinement_measure(const Check *check, const ValuesOptions *options, Measurement *out)
{
    alarm(PATIENCE_S);
    g_autoptr(GRand) random = g_rand_new_with_seed(options->seed + g_str_hash(check->operation->name));
    g_auto(GStrv) variants = check_variants(check);
    Trial trial = {check, variants[g_rand_int_range(random, 0, (int)g_strv_length(variants))], options,
                   random};
    measure_conclude(out, STATUS_SKIPPED, "not in this LLVM");
    if (!kernel_exists(check, trial.variant)) {
        return;
    }
    measure_conclude(out, STATUS_FAILED, "with a poison or undef lane");
    bool has_run = (check->operation->reference ? try_beside_poison(&trial) : try_each_vector(&trial, out)) &&
                   try_wavering(&trial);
    if (!has_run) {
        measure_conclude(out, STATUS_FAILED, trial.error->message);
        g_error_free(trial.error);
        return;
    }
    *out = trial.total;
    out->status = out->wrong_count ? STATUS_FAILED : STATUS_OK;
}
