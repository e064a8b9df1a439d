#include "values/native/stub.h"

#include "base/text.h"
#include "values/native/driver.h"

#include <string.h>

/* What a half or a bfloat travels as. */
typedef enum {
    CARRIER_ITSELF,
    CARRIER_INTEGER,
    CARRIER_FLOAT,
    CARRIER_COUNT
} Carrier;

static const char preamble[] = "@__triage_mailbox = external hidden global i8, align 16\n"
                               "declare hidden void @__triage_ask(i32)\n";

typedef struct {
    const Service *service;
    Carrier carrier;
    GString *parameters;
    GString *code;
} Stub;

static bool is_short_float(const Format *format)
{
    return format->precision && format->width == 16;
}

static guint carrier_count(const Service *service)
{
    return is_short_float(&service->f) || is_short_float(&service->g) ? CARRIER_COUNT : 1;
}

static bool is_arm(const Service *service)
{
    return g_str_has_prefix(service->platform->qemu, "arm");
}

/* Arm's routines may take floats in integer registers, whatever the ABI. */
guint stub_convention_count(const Service *service)
{
    return carrier_count(service) * (is_arm(service) ? 2 : 1);
}

/* SPARC's routines take pointers to their fp128 values, and to room for such a result. */
static bool is_indirect(const Service *service, char letter)
{
    return g_str_has_prefix(service->name, "_Qp_") && letter == 'F';
}

static const char *passed_type(const Stub *stub, char letter)
{
    Format format = service_format(stub->service, letter);
    if (letter == 'p' || is_indirect(stub->service, letter)) {
        return "ptr";
    }
    if (is_short_float(&format) && stub->carrier != CARRIER_ITSELF) {
        return stub->carrier == CARRIER_INTEGER ? "i16" : "float";
    }
    return text_intern(format.name);
}

/* A result is extended as C would have it. A parameter need not be, which can only hide a fault. */
static const char *extension(const Stub *stub, char letter)
{
    const char *type = passed_type(stub, letter);
    if (g_str_equal(type, "i32")) {
        return letter == 'U' && !stub->service->platform->sign_extends_words ? "zeroext " : "signext ";
    }
    return text_has_word("i8 i16", type) ? "zeroext " : "";
}

static void add_parameter(Stub *stub, const char *type, char name)
{
    g_string_append_printf(stub->parameters, "%s%s %%%c", stub->parameters->len ? ", " : "", type, name);
}

static void post_argument(Stub *stub, char letter, int index)
{
    const char *type = passed_type(stub, letter);
    Format format = service_format(stub->service, letter);
    char name = (char)('a' + index);
    if (is_indirect(stub->service, letter)) {
        type = "fp128";
        g_string_append_printf(stub->code, "%%v%c = load fp128, ptr %%%c, align 8\n", name, name);
    } else if (is_short_float(&format) && stub->carrier == CARRIER_FLOAT) {
        type = "i16";
        g_string_append_printf(stub->code, "%%w%c = bitcast float %%%c to i32\n", name, name);
        g_string_append_printf(stub->code, "%%v%c = trunc i32 %%w%c to i16\n", name, name);
    } else {
        g_string_append_printf(stub->code, "%%v%c = bitcast %s %%%c to %s\n", name, type, name, type);
    }
    g_string_append_printf(stub->code, "store %s %%v%c, ptr %%slot%d\n", type, name, index);
}

/* Returns the function's type. */
static char *return_results(Stub *stub)
{
    const char *letters = stub->service->recipe->signature;
    const char *type = passed_type(stub, letters[0]);
    Format format = service_format(stub->service, letters[0]);
    if (is_indirect(stub->service, letters[0])) {
        g_string_append(stub->code, "%r = load fp128, ptr %slot0\nstore fp128 %r, ptr %o, align 8\nret void");
        return g_strdup("void");
    }
    if (is_short_float(&format) && stub->carrier == CARRIER_FLOAT) {
        g_string_append(stub->code, "%bits = load i16, ptr %slot0\n%wide = zext i16 %bits to i32\n"
                                    "%r = bitcast i32 %wide to float\n");
    } else {
        g_string_append_printf(stub->code, "%%r = load %s, ptr %%slot0\n", type);
    }
    if (letters[1] == 'e') {
        add_parameter(stub, "ptr", 'e');
        g_string_append(stub->code, "%exponent = load i32, ptr %slot1\nstore i32 %exponent, ptr %e\n");
    } else if (letters[1] != ':') {
        g_string_append(stub->code, "%second = load $I, ptr %slot1\n"
                                    "%one = insertvalue {$I, $I} poison, $I %r, 0\n"
                                    "%both = insertvalue {$I, $I} %one, $I %second, 1\nret {$I, $I} %both");
        return g_strdup("{$I, $I}");
    }
    g_string_append_printf(stub->code, "ret %s %%r", type);
    return g_strconcat(extension(stub, letters[0]), type, NULL);
}

static char *ask_host(Stub *stub, guint question)
{
    for (int i = 0; i * MAILBOX_SLOT_SIZE < MAILBOX_QUESTION; i++) {
        g_string_append_printf(stub->code, "%%slot%d = getelementptr i8, ptr @__triage_mailbox, i32 %d\n", i,
                               i * MAILBOX_SLOT_SIZE);
    }
    const char *letters = service_parameters(stub->service);
    for (int i = 0; letters[i]; i++) {
        post_argument(stub, letters[i], i);
    }
    g_string_append_printf(stub->code, "call void @__triage_ask(i32 %u)\n", question);
    return return_results(stub);
}

static void fill_in_types(const Service *service, GString *text)
{
    g_autofree char *bytes = g_strdup_printf("%d", service->integer.width / 8);
    g_string_replace(text, "$F", service->f.name, 0);
    g_string_replace(text, "$G", service->g.name, 0);
    g_string_replace(text, "$I", service->integer.name, 0);
    g_string_replace(text, "$W", service->platform->word == 8 ? "i64" : "i32", 0);
    g_string_replace(text, "$N", bytes, 0);
}

char *stub_text(const Service *service, guint convention, guint question)
{
    /* The likeliest come first. */
    bool is_old = text_matches(service->name, "^__(?:aeabi|gnu)_");
    bool has_base_convention = is_arm(service) && is_old != (convention >= carrier_count(service));
    g_autoptr(GString) parameters = g_string_new(NULL);
    g_autoptr(GString) code = g_string_new(service->recipe->body);
    Stub stub = {service, (convention + is_old) % carrier_count(service), parameters, code};

    char result = service->recipe->signature[0];
    if (is_indirect(service, result)) {
        add_parameter(&stub, "ptr", 'o');
    }
    const char *letters = service_parameters(service);
    for (int i = 0; letters[i]; i++) {
        add_parameter(&stub, passed_type(&stub, letters[i]), (char)('a' + i));
    }
    g_autofree char *type = !service->recipe->body ? ask_host(&stub, question)
                            : result == ':'
                                ? g_strdup("void")
                                : g_strconcat(extension(&stub, result), passed_type(&stub, result), NULL);
    GString *text = g_string_new(preamble);
    g_string_append_printf(text, "define %s%s @%s(%s) nounwind {\nentry:\n%s\n}\n",
                           has_base_convention ? "arm_aapcscc " : "", type, service->name, parameters->str,
                           code->str);
    fill_in_types(service, text);
    return g_string_free(text, FALSE);
}

char *stub_missing_text(const char *name, guint question)
{
    GString *text = g_string_new(preamble);
    g_string_append(text, "define void @\"\\01");
    for (; *name; name++) {
        g_string_append_printf(text, "\\%02X", (guchar)*name);
    }
    /* It may be taken for data, which must be aligned. */
    g_string_append_printf(text, "\"() nounwind align 16 {\ncall void @__triage_ask(i32 %u)\nret void\n}\n",
                           question);
    return g_string_free(text, FALSE);
}

const char *stub_trial_parameters(const Service *service)
{
    return service->recipe->body ? "UU" : service_parameters(service);
}

static bool tries_truth(const Service *service)
{
    return service->recipe->body || service->recipe->relations;
}

Format stub_trial_result(const Service *service)
{
    return tries_truth(service) ? format_named("i8")
                                : service_format(service, service_parameters(service)[-2]);
}

/* LLVM works out the suffix of an intrinsic's name. */
static void add_operation(const Service *service, TrialForm form, GString *text)
{
    const char *operation = service->recipe->operation;
    bool is_strict = form >= TRIAL_STRICT && !tries_truth(service);
    g_autofree char *name =
        text_capture(operation, is_strict ? "^(?:llvm\\.|%r = )(\\w+)" : "^llvm\\.(\\w+)");
    if (!name) {
        g_string_append_printf(text, "%s\n", operation);
        return;
    }
    const char *letters = service_parameters(service);
    g_string_append_printf(text, "%%r = call %s @llvm.%s%s(", stub_trial_result(service).name,
                           is_strict ? "experimental.constrained." : "", name);
    for (int i = 0; letters[i]; i++) {
        g_string_append_printf(text, "%s%s %%%c", i ? ", " : "", service_format(service, letters[i]).name,
                               'a' + i);
    }
    g_string_append(text, form == TRIAL_STRICT_ROUNDED ? ", metadata !\"round.dynamic\"" : "");
    g_string_append(text, is_strict ? ", metadata !\"fpexcept.strict\") strictfp\n" : ")\n");
}

/* Older versions of LLVM want that. */
static void declare_intrinsic(GString *text)
{
    g_autofree char *call = text_capture(text->str, "call (.* @llvm\\..*)");
    if (call) {
        g_autofree char *types = text_replace(call, "(?: align \\d+)? [%\\w!\".-]+(?=[,)])(?!.*@)", "");
        g_string_append_printf(text, "declare %s\n", types);
    }
}

char *stub_trial_text(const Service *service, const char *name, TrialForm form)
{
    static const char *const attributes[TRIAL_FORM_COUNT] = {"", "minsize optsize", "strictfp", "strictfp"};
    GString *text = g_string_new("define internal void @upset(i32 %i, float %f) noinline nounwind {\n"
                                 "call void asm sideeffect \"\", \"\"()\nret void\n}\n");
    g_string_append_printf(text, "define void @%s(ptr %%in, ptr %%out) nounwind %s {\n", name,
                           attributes[form]);
    const char *letters = stub_trial_parameters(service);
    for (int i = 0; letters[i]; i++) {
        g_string_append_printf(text, "%%slot%d = getelementptr i8, ptr %%in, i32 %d\n", i,
                               i * MAILBOX_SLOT_SIZE);
        g_string_append_printf(text, "%%%c = load volatile %s, ptr %%slot%d\n", 'a' + i,
                               service_format(service, letters[i]).name, i);
    }
    if (service->recipe->body) {
        /* What LLVM knew of the pointers or the size would lead it to another routine, or to none. */
        g_string_append(text,
                        "%room = alloca [2 x $I], align 16\n%hideout = alloca $W\n"
                        "store volatile ptr %room, ptr %hideout\n%p = load volatile ptr, ptr %hideout\n"
                        "%q = getelementptr $I, ptr %p, i32 1\n"
                        "store volatile $I %a, ptr %p\nstore volatile $I %b, ptr %q\n"
                        "store volatile i32 $N, ptr %hideout\n%size = load volatile i32, ptr %hideout\n");
    }
    /* An argument must not lie by chance in the register where the wrong convention would look. */
    g_string_append_printf(text, "call void @upset(i32 -1, float %s)\n",
                           service->platform->may_lack_floats ? "undef" : "0.0");
    add_operation(service, form, text);
    if (tries_truth(service)) {
        g_string_append(text, "%truth = zext i1 %r to i8\nstore i8 %truth, ptr %out\n");
    } else {
        g_string_append_printf(text, "store %s %%r, ptr %%out\n", stub_trial_result(service).name);
    }
    g_string_append(text, "ret void\n}\n");
    fill_in_types(service, text);
    declare_intrinsic(text);
    return g_string_free(text, FALSE);
}
