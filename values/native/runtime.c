#include "values/native/runtime.h"

#include "base/text.h"
#include "values/native/driver.h"
#include "values/native/stub.h"

#include <string.h>

typedef enum {
    ENTRY_UNTRIED,
    ENTRY_SERVED,
    ENTRY_MISSING
} Standing;

enum {
    TRIAL_COUNT = 4
};

typedef struct {
    const char *name;
    guint question;
    Standing standing;
    Service service;
    guint convention;
    GBytes *stub;

    /* While it is untried. */
    GBytes *trial;
    GPtrArray *needs; /* the names that the trial calls */
} Entry;

struct Runtime {
    const Station *station;
    GPtrArray *entries; /* by question */
    GHashTable *named;
};

static Bits read_value(const Elf *elf, const guint8 *place, const Format *format)
{
    Bits bits = {0};
    int size = format->width / 8;
    for (int i = 0; i < size; i++) {
        bits.word[i / 8] |= (uint64_t)place[elf->is_big_endian ? size - 1 - i : i] << (i % 8 * 8);
    }
    return bits;
}

static void write_value(const Elf *elf, guint8 *place, const Format *format, Bits bits)
{
    int size = format->width / 8;
    for (int i = 0; i < size; i++) {
        place[elf->is_big_endian ? size - 1 - i : i] = (guint8)(bits.word[i / 8] >> (i % 8 * 8));
    }
}

const char *runtime_reason_for_missing(const char *name)
{
    g_autofree char *reason = g_strconcat("needs ", name, NULL);
    return text_intern(reason);
}

static const char *answer(void *context, guint question, guint8 *mailbox)
{
    const Runtime *runtime = context;
    const Entry *entry = question < runtime->entries->len ? runtime->entries->pdata[question] : NULL;
    if (entry && entry->standing == ENTRY_MISSING) {
        return runtime_reason_for_missing(entry->name);
    }
    if (!entry || entry->service.recipe->body) {
        return "upsets the driver";
    }
    const Service *service = &entry->service;
    Bits arguments[SERVICE_ARITY] = {0};
    const char *letters = service_parameters(service);
    for (size_t i = 0; letters[i]; i++) {
        Format format = service_format(service, letters[i]);
        arguments[i] = read_value(&runtime->station->elf, mailbox + i * MAILBOX_SLOT_SIZE, &format);
    }
    Bits results[2] = {0};
    service_compute(service, arguments, results);
    letters = service->recipe->signature;
    for (size_t i = 0; letters[i] != ':'; i++) {
        Format format = service_format(service, letters[i]);
        write_value(&runtime->station->elf, mailbox + i * MAILBOX_SLOT_SIZE, &format, results[i]);
    }
    return NULL;
}

Runtime *runtime_new(Station *station)
{
    Runtime *runtime = g_new(Runtime, 1);
    *runtime = (Runtime){station, g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    G_STATIC_ASSERT(QUESTION_MAY_I_START == 0);
    g_ptr_array_add(runtime->entries, NULL);
    station->runner.answer = answer;
    station->runner.context = runtime;
    return runtime;
}

static void settle(Entry *entry, Standing standing)
{
    entry->standing = standing;
    g_clear_pointer(&entry->trial, g_bytes_unref);
    g_clear_pointer(&entry->needs, g_ptr_array_unref);
    if (standing == ENTRY_MISSING) {
        g_clear_pointer(&entry->stub, g_bytes_unref);
    }
}

static char *trial_name(const Entry *entry)
{
    return g_strdup_printf("trial%u", entry->question);
}

/* The last attempt has the flags under test, since some routines are called by only one selector. */
static bool compile_trial(const Station *station, Entry *entry)
{
    g_autofree char *name = trial_name(entry);
    for (int attempt = 0; attempt <= TRIAL_FORM_COUNT; attempt++) {
        g_autofree char *text = stub_trial_text(&entry->service, name, attempt % TRIAL_FORM_COUNT);
        const Target *target = attempt == TRIAL_FORM_COUNT ? &station->request->target : &station->plain;
        g_autoptr(GBytes) object = station_compile(station, target, text, NULL);
        g_autoptr(GPtrArray) needs = g_ptr_array_new();
        if (object) {
            elf_add_undefined(object, needs);
        }
        if (g_ptr_array_find(needs, entry->name, NULL)) {
            entry->trial = g_steal_pointer(&object);
            entry->needs = g_steal_pointer(&needs);
            return true;
        }
    }
    return false;
}

/* A stub that calls a routine, to convert its half perhaps, cannot have the convention that we look for. */
static bool is_self_contained(GBytes *stub)
{
    g_autoptr(GPtrArray) needs = g_ptr_array_new();
    elf_add_undefined(stub, needs);
    for (guint i = 0; i < needs->len; i++) {
        if (!g_str_has_prefix(needs->pdata[i], DRIVER_PREFIX)) {
            return false;
        }
    }
    return true;
}

/* In the first convention, from `first` on, that compiles. */
static void compile_stub(const Station *station, Entry *entry, guint first)
{
    for (entry->convention = first; entry->convention < stub_convention_count(&entry->service);
         entry->convention++) {
        g_autofree char *text = stub_text(&entry->service, entry->convention, entry->question);
        g_clear_pointer(&entry->stub, g_bytes_unref);
        entry->stub = station_compile(station, &station->plain, text, NULL);
        if (entry->stub && is_self_contained(entry->stub)) {
            return;
        }
    }
    settle(entry, ENTRY_MISSING);
}

static Entry *find_entry(Runtime *runtime, const char *name)
{
    Entry *entry = g_hash_table_lookup(runtime->named, name);
    if (entry) {
        return entry;
    }
    entry = g_new(Entry, 1);
    *entry = (Entry){name, runtime->entries->len};
    g_ptr_array_add(runtime->entries, entry);
    g_hash_table_insert(runtime->named, (gpointer)name, entry);
    if (service_find(&entry->service, runtime->station->platform, name) &&
        compile_trial(runtime->station, entry)) {
        compile_stub(runtime->station, entry, 0);
    } else {
        settle(entry, ENTRY_MISSING);
    }
    return entry;
}

static bool add_stubs(Runtime *runtime, const GPtrArray *names, GPtrArray *objects, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        Entry *entry = find_entry(runtime, names->pdata[i]);
        if (!entry->stub) {
            g_autofree char *text = stub_missing_text(entry->name, entry->question);
            entry->stub = station_compile(runtime->station, &runtime->station->plain, text, error);
        }
        if (!entry->stub) {
            return false;
        }
        g_ptr_array_add(objects, entry->stub);
    }
    return true;
}

/* Floats that compare in every way, and convert to every type. Integers fill their type. */
static Bits sample(const Service *service, char letter, int trial, int position)
{
    static const double reals[TRIAL_COUNT][SERVICE_ARITY - 1] = {
        {100.7, 7.3, -2.5}, {2.5, 1234.5, 0.1}, {3.75, 3.75, 9}, {0.3, -41, 1e-3}};
    Format format = service_format(service, letter);
    if (format.precision) {
        MPFR_DECL_INIT(real, EXACT_PRECISION);
        mpfr_set_d(real, reals[trial][position], MPFR_RNDN);
        return number_from_real(&format, real, MPFR_RNDN);
    }
    uint64_t mixed = UINT64_C(0x9e3779b97f4a7c15) * (1 + trial * SERVICE_ARITY + position);
    Bits bits = letter == 'i' ? (Bits){{3 + 9 * trial}} : (Bits){{mixed, ~mixed}};
    return bits_field(bits, 0, format.width - (letter == 'i' ? 0 : 5 * position));
}

typedef struct {
    Entry *entry;
    Routine routine;
    guint8 blocks[TRIAL_COUNT][2][EXECUTOR_ALIGNMENT];
    Bits expected[TRIAL_COUNT];
} Trial;

static Trial *trial_new(const Elf *elf, Entry *entry)
{
    const Service *service = &entry->service;
    Trial *trial = g_new0(Trial, 1);
    g_autofree char *name = trial_name(entry);
    trial->entry = entry;
    trial->routine = (Routine){text_intern(name),  0,           sizeof trial->blocks[0],
                               EXECUTOR_ALIGNMENT, TRIAL_COUNT, (guint8 *)trial->blocks};
    const char *letters = stub_trial_parameters(service);
    for (int i = 0; i < TRIAL_COUNT; i++) {
        Bits arguments[SERVICE_ARITY] = {0};
        for (int position = 0; letters[position]; position++) {
            Format format = service_format(service, letters[position]);
            arguments[position] = sample(service, letters[position], i, position);
            write_value(elf, &trial->blocks[i][0][position * MAILBOX_SLOT_SIZE], &format,
                        arguments[position]);
        }
        trial->expected[i] = service->recipe->body ? (Bits){{1}} : service_expect(service, arguments);
    }
    return trial;
}

static bool has_passed(const Elf *elf, const Trial *trial)
{
    Format format = stub_trial_result(&trial->entry->service);
    for (int i = 0; i < TRIAL_COUNT; i++) {
        if (!bits_equal(read_value(elf, trial->blocks[i][1], &format), trial->expected[i])) {
            return false;
        }
    }
    return trial->routine.end == RUN_FINISHED;
}

static bool leans_on_untried(Runtime *runtime, const Entry *entry)
{
    for (guint i = 0; i < entry->needs->len; i++) {
        const Entry *other = find_entry(runtime, entry->needs->pdata[i]);
        if (other != entry && other->standing == ENTRY_UNTRIED) {
            return true;
        }
    }
    return false;
}

/* A trial may have failed because of another routine, so those that lean on none change convention first. */
static void judge(Runtime *runtime, const GPtrArray *trials)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    g_autoptr(GPtrArray) guilty = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = trials->pdata[i];
        if (has_passed(&runtime->station->elf, trial)) {
            settle(trial->entry, ENTRY_SERVED);
        } else {
            g_ptr_array_add(failed, trial->entry);
        }
    }
    for (guint i = 0; i < failed->len; i++) {
        if (!leans_on_untried(runtime, failed->pdata[i])) {
            g_ptr_array_add(guilty, failed->pdata[i]);
        }
    }
    const GPtrArray *changing = guilty->len ? guilty : failed;
    for (guint i = 0; i < changing->len; i++) {
        Entry *entry = changing->pdata[i];
        compile_stub(runtime->station, entry, entry->convention + 1);
    }
}

/* Tries all that are untried in one program, since linking costs more than all else. */
static bool hold_trials(Runtime *runtime, bool *were_any, GError **error)
{
    const Station *station = runtime->station;
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint question = 1; question < runtime->entries->len; question++) {
        Entry *entry = runtime->entries->pdata[question];
        if (entry->standing == ENTRY_UNTRIED) {
            Trial *trial = trial_new(&station->elf, entry);
            g_ptr_array_add(trials, trial);
            g_ptr_array_add(routines, &trial->routine);
            g_ptr_array_add(objects, entry->trial);
            elf_add_undefined(entry->trial, names);
            for (guint i = 0; i < entry->needs->len; i++) {
                find_entry(runtime, entry->needs->pdata[i]);
            }
        }
    }
    *were_any = trials->len > 0;
    if (!trials->len) {
        return true;
    }
    g_autoptr(Image) image =
        add_stubs(runtime, names, objects, error) ? station_link(station, objects, error) : NULL;
    if (!image || !child_run(&station->runner, image, routines, error)) {
        return false;
    }
    judge(runtime, trials);
    return true;
}

bool runtime_provide(Runtime *runtime, const GPtrArray *names, GPtrArray *objects, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        find_entry(runtime, names->pdata[i]);
    }
    for (bool were_any = true; were_any;) {
        if (!hold_trials(runtime, &were_any, error)) {
            return false;
        }
    }
    return add_stubs(runtime, names, objects, error);
}
