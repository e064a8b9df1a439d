#include "values/mismatch.h"

#include "values/reference/guide.h"

#include <string.h>

enum {
    SHORT_LANES = 4, /* a message shows only the lane that is wrong of a longer vector */
    MESSAGE_INPUTS = 4,
    LOG_INPUTS = 16,
    NAN_COST = 1000, /* in set bits */
    TINY_COST = 300,
};

typedef enum {
    FAULT_RESULT,
    FAULT_STORE,
    FAULT_TRAP,
    FAULT_DENORMAL, /* a wrong result becomes this once all have been seen */
    FAULT_NAN,
    FAULT_NONE,
} Fault;

static const char *const signatures[] = {WRONG_RESULT, WRONG_STORE, WRONG_TRAP, WRONG_DENORMAL, WRONG_NAN};

typedef struct {
    Fault fault;
    const Trial *trial;
    guint64 cost;    /* of reading its inputs */
    Datum *expected; /* for a stray store, the byte that should have stayed; NULL for a trap */
    Datum *actual;
    unsigned lane;
    guint offset; /* of a stray store */
    /* Of all wrong results so far. */
    bool has_zero_for_denormal;
    bool has_fault_without_denormal;
} Mismatch;

static void mismatch_clear(Mismatch *mismatch)
{
    g_free(mismatch->expected);
    g_free(mismatch->actual);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mismatch, mismatch_clear)

unsigned mismatch_rank(const char *signature)
{
    unsigned rank = 0;
    while (rank < FAULT_NONE && !g_str_equal(signature, signatures[rank])) {
        rank++;
    }
    return rank;
}

static bool is_tiny(const Format *format, Bits bits)
{
    return format->precision &&
           !bits_count(bits_field(bits, format->precision - 1, format->width - format->precision));
}

static bool is_denormal(const Format *format, Bits bits)
{
    return is_tiny(format, bits) && bits_count(bits_field(bits, 0, format->precision - 1));
}

/* A witness convinces most if it is short, and has no number whose treatment could be disputed. */
static guint64 cost_of(const Trial *trial)
{
    guint64 cost = 0;
    for (guint i = 0; i < trial->inputs->len; i++) {
        const Datum *input = trial->inputs->pdata[i];
        for (unsigned lane = 0; lane < input->count; lane++) {
            Bits bits = input->lanes[lane].bits;
            const Format *format = lane_format(lanes_type(input->type, lane));
            /* That is a denormal or minus zero. */
            bool is_odd = is_tiny(format, bits) && bits_count(bits);
            cost += bits_count(bits) + (number_is_nan(format, bits) ? NAN_COST : is_odd ? TINY_COST : 0);
        }
    }
    return cost;
}

/* Takes the fault if it is graver than the worst so far, or as grave and simpler. The caller fills in the
 * rest. */
static bool improve(Mismatch *worst, Fault fault, const Trial *trial)
{
    guint64 cost = fault <= worst->fault ? cost_of(trial) : 0;
    if (fault > worst->fault || (fault == worst->fault && cost >= worst->cost)) {
        return false;
    }
    mismatch_clear(worst);
    *worst = (Mismatch){fault, trial, cost, .has_zero_for_denormal = worst->has_zero_for_denormal,
                        .has_fault_without_denormal = worst->has_fault_without_denormal};
    return true;
}

/* Code that flushes is wrong only where a denormal goes in or should come out, and then often gives zero. */
static void note_denormals(const Trial *trial, const Format *format, Bits expected, Bits actual,
                           Mismatch *worst)
{
    /* The least normal number may be a denormal that was rounded up. */
    bool has_denormal = is_denormal(format, expected) ||
                        (format->precision && bits_equal(bits_field(expected, 0, format->width - 1),
                                                         bits_flip((Bits){0}, format->precision - 1)));
    for (guint i = 0; i < trial->inputs->len; i++) {
        const Datum *input = trial->inputs->pdata[i];
        for (unsigned lane = 0; !has_denormal && lane < input->count; lane++) {
            has_denormal = is_denormal(lane_format(lanes_type(input->type, lane)), input->lanes[lane].bits);
        }
    }
    worst->has_fault_without_denormal |= !has_denormal;
    worst->has_zero_for_denormal |=
        has_denormal && (!format->precision || (is_tiny(format, actual) && !is_denormal(format, actual)));
}

static void check_output(const Trial *trial, const Datum *output, const Lane *actual, Mismatch *worst)
{
    for (unsigned i = 0; i < output->count; i++) {
        const Type *scalar = lanes_type(output->type, i);
        const Lane *expected = &output->lanes[i];
        if (scalar->kind == TYPE_POINTER || lane_allows(expected, scalar, actual[i].bits)) {
            continue;
        }
        const Format *format = lane_format(scalar);
        bool is_of_nans = trial->has_signalling_nan || expected->marks & MARK_NAN_BITS ||
                          (number_is_nan(format, expected->bits) && number_is_nan(format, actual[i].bits));
        if (!is_of_nans) {
            note_denormals(trial, format, expected->bits, actual[i].bits, worst);
        }
        if (improve(worst, is_of_nans ? FAULT_NAN : FAULT_RESULT, trial)) {
            worst->expected = g_memdup2(output, sizeof *output + output->count * sizeof(Lane));
            worst->actual = datum_new(NULL, output->type, actual);
            worst->lane = i;
        }
    }
}

/* `accounted` is scratch. */
static void check_block(const Wrapper *wrapper, const Trial *trial, const guint8 *block, guint8 *accounted,
                        Mismatch *worst)
{
    static Lane actual[MAX_LANES];
    wrapper_write_inputs(wrapper, trial, accounted);
    for (guint i = 0; i < trial->outputs->len; i++) {
        wrapper_read_output(wrapper, trial->outputs->pdata[i], block, actual, accounted);
        check_output(trial, trial->outputs->pdata[i], actual, worst);
    }
    if (memcmp(block, accounted, wrapper->block_size) &&
        improve(worst, trial->has_signalling_nan ? FAULT_NAN : FAULT_STORE, trial)) {
        while (block[worst->offset] == accounted[worst->offset]) {
            worst->offset++;
        }
        worst->expected = datum_new("", type_of("i8"), &LANE_OF({{accounted[worst->offset]}}));
        worst->actual = datum_new("", type_of("i8"), &LANE_OF({{block[worst->offset]}}));
    }
}

static bool is_stray(const Mismatch *mismatch)
{
    return mismatch->expected && mismatch->expected->name && !*mismatch->expected->name;
}

static void append_short(GString *text, const Datum *datum, const Mismatch *mismatch)
{
    if (datum->count <= SHORT_LANES) {
        g_autofree char *value = lanes_text(datum->type, datum->lanes);
        g_string_append(text, value);
        return;
    }
    unsigned lane = mismatch->expected && mismatch->expected->count == datum->count ? mismatch->lane : 0;
    lane_print(&datum->lanes[lane], lanes_type(datum->type, lane), g_string_append(text, lane ? "... " : ""));
    g_string_append(text, lane + 1 < datum->count ? " ..." : "");
}

static char *message_for(const Mismatch *mismatch, const char *place, const Routine *routine)
{
    GString *text = g_string_new(NULL);
    const Datum *expected = mismatch->expected;
    if (!expected) {
        g_string_printf(text, "traps (%s)", routine->reason ? routine->reason : "no reason given");
    } else if (is_stray(mismatch)) {
        g_string_printf(text, "overwrites %s, which it must leave alone", place);
    } else {
        const Type *scalar = lanes_type(expected->type, mismatch->lane);
        lane_print(&mismatch->actual->lanes[mismatch->lane], scalar, g_string_append(text, "computes "));
        if (expected->count > 1) {
            g_string_append_printf(text, " in lane %u", mismatch->lane);
        }
        lane_print(&expected->lanes[mismatch->lane], scalar, g_string_append(text, " where "));
        g_string_append(text, " is expected");
    }
    const GPtrArray *inputs = mismatch->trial->inputs;
    for (guint i = 0; i < MIN(inputs->len, MESSAGE_INPUTS); i++) {
        const Datum *input = inputs->pdata[i];
        g_string_append_printf(text, ", %s%s ", i ? "" : "for ", input->type->text);
        append_short(text, input, mismatch);
    }
    return g_string_free(g_string_append(text, inputs->len > MESSAGE_INPUTS ? ", ... (in hex)" : " (in hex)"),
                         FALSE);
}

static char *log_for(const json_t *witness)
{
    GString *text = g_string_new(NULL);
    const json_t *inputs = json_object_get(witness, "inputs");
    for (size_t i = 0; i < MIN(json_array_size(inputs), LOG_INPUTS); i++) {
        const json_t *input = json_array_get(inputs, i);
        g_string_append_printf(text, "input:    %s = %s %s\n", json_get_text(input, "name"),
                               json_get_text(input, "type"), json_get_text(input, "value"));
    }
    if (json_array_size(inputs) > LOG_INPUTS) {
        g_string_append_printf(text, "          and %zu more\n", json_array_size(inputs) - LOG_INPUTS);
    }
    if (*json_get_text(witness, "type")) {
        g_string_append_printf(text, "output:   %s, of type %s\n", json_get_text(witness, "place"),
                               json_get_text(witness, "type"));
    }
    g_string_append_printf(text, "expected: %s\nactual:   %s\nexecutor: %s\n",
                           json_get_text(witness, "expected"), json_get_text(witness, "actual"),
                           json_get_text(witness, "executor"));
    return g_string_free(text, FALSE);
}

static json_t *witness_for(const Candidate *candidate, const Mismatch *mismatch, const char *place)
{
    const Executor *executor = candidate->wrapper->executor;
    const Datum *output = mismatch->expected;
    g_autoptr(GPtrArray) trace = g_ptr_array_new_with_free_func(g_free);
    trial_free(reference_run(candidate->reference, candidate->drawing, mismatch->trial->attempt, trace));
    g_autofree char *expected = output ? lanes_text(output->type, output->lanes) : g_strdup("a return");
    g_autofree char *actual = output ? lanes_text(output->type, mismatch->actual->lanes) : g_strdup("a trap");
    return json_pack(
        "{s:o, s:s, s:s, s:s, s:o, s:o, s:b, s:o}", "inputs", guide_list(mismatch->trial->inputs), "expected",
        expected, "actual", actual, "type", output ? output->type->text : "", "place", json_text(place),
        "executor", json_text(executor->name), "emulated", executor->is_emulator, "trace", guide_list(trace));
}

static void replace_text(char **field, char *text)
{
    g_free(*field);
    *field = text;
}

Outcome *mismatch_find(const Candidate *candidate, const Routine *routine)
{
    g_auto(Mismatch) worst = {FAULT_NONE};
    g_autofree guint8 *scratch = g_malloc(routine->block_size);
    for (guint i = 0; i < routine->finished; i++) {
        check_block(candidate->wrapper, candidate->trials->pdata[i],
                    routine->blocks + (size_t)i * routine->block_size, scratch, &worst);
    }
    if (routine->end == RUN_TRAPPED && routine->finished < routine->block_count) {
        improve(&worst, FAULT_TRAP, candidate->trials->pdata[routine->finished]);
    }
    if (!worst.trial) {
        return NULL;
    }

    if (worst.fault == FAULT_RESULT && worst.has_zero_for_denormal && !worst.has_fault_without_denormal) {
        worst.fault = FAULT_DENORMAL;
    }
    g_autofree char *place = !worst.expected    ? g_strdup("")
                             : is_stray(&worst) ? wrapper_place(candidate->wrapper, worst.offset)
                                                : datum_place(worst.expected);
    g_autofree char *message = message_for(&worst, place, routine);
    Outcome *outcome = outcome_new(KIND_WRONG_CODE, message);
    outcome->oracle = ORACLE_VALUES;
    outcome->witness = witness_for(candidate, &worst, place);
    replace_text(&outcome->signature, g_strdup(signatures[worst.fault]));
    replace_text(&outcome->function, g_strdup(candidate->function->name));
    replace_text(&outcome->log, log_for(outcome->witness));
    return outcome;
}
