/* The kinds of machine instruction that were emitted: a signal that every selector and host gives. */
#include "codegen/coverage/coverage.h"

/* "name:" in most assemblers, "name(" in PTX. SPIR-V has no names there, so its functions are counted. */
static bool starts_function(const char *line, size_t length, const char *name)
{
    if (memmem(line, length, "= OpFunction ", strlen("= OpFunction "))) {
        return true;
    }
    const char *at = g_ascii_isspace(*line) ? NULL : memmem(line, length, name, strlen(name));
    return at && at + strlen(name) < line + length && strchr(":(", at[strlen(name)]);
}

/* A hash of the line's mnemonic, or 0 if it is no instruction. */
static guint32 hash_mnemonic(const char *line, const char *end)
{
    const char *at = line;
    while (at < end && g_ascii_isspace(*at)) {
        at++;
    }
    const char *assignment = at < end && *at == '%' ? memchr(at, '=', end - at) : NULL;
    at = assignment ? assignment + 2 : at;
    if (at == line || at >= end || !g_ascii_isalpha(*at)) {
        return 0;
    }
    /* SPIR-V's operands are all numbers, but for words that belong to the operation. */
    guint32 hash = 2166136261U;
    for (; at < end && *at != '"' && (assignment || !g_ascii_isspace(*at)); at++) {
        if (!assignment || g_ascii_isalpha(*at)) {
            hash = (hash ^ (guint8)*at) * 16777619U;
        }
    }
    return hash | 1U << 31;
}

static void read_assembly(const char *assembly, size_t size)
{
    guint started = 0;
    for (const char *line = assembly, *end; line < assembly + size; line = end + 1) {
        end = memchr(line, '\n', assembly + size - line);
        end = end ? end : assembly + size;
        if (started < coverage_function_names->len &&
            starts_function(line, end - line, coverage_function_names->pdata[started])) {
            started++;
        }
        guint32 hash = hash_mnemonic(line, end);
        CoverageHit hit = {COVERAGE_OPCODES + hash % (COVERAGE_BLOCKS - COVERAGE_OPCODES),
                           MAX(started, 1) - 1};
        if (hash && !coverage_seen[hit.feature]) {
            coverage_seen[hit.feature] = 1;
            coverage_report(hit);
        }
    }
}

const CoverageSource coverage_opcodes = {"opcodes", "opcodes", COVERAGE_OPCODES, .end = read_assembly};
