/* Rewrites operations that an LLVM back end cannot compile into simpler IR that refines them.
 *
 * The library calls the LLVM C API of whichever libLLVM (15 or later) its host has linked or loaded. It keeps
 * no global state, and never forks, prints or exits. */
#ifndef ISEL_FALLBACK_H
#define ISEL_FALLBACK_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISEL_FALLBACK_API __attribute__((visibility("default")))

/* What to expand.
 *
 * operation: an intrinsic without its type suffix ("llvm.pow", or just "pow"), an instruction ("frem",
 *   "icmp", "load atomic", "atomicrmw add"; "atomicrmw" covers every kind), or "all": each intrinsic that has
 * an expansion, frem, and arithmetic and conversions on bfloat, fp128 and integers of more than 64 bits.
 *   An operation that has an expansion is also reached where it is spelt as a reduction, an atomicrmw, or a
 * VP or constrained intrinsic. type: NULL for every type, or the type operated on as LLVM prints it
 * ("double"); a conversion may name both of its types ("float to i128"). A scalar type covers its vectors
 * too. A vector type asks only that the operation be split into scalar ones. */
typedef struct {
    const char *operation;
    const char *type;
} IselFallbackRequest;

/* What became of one operation on one type. Only the library makes these; fields may be added at the end. */
typedef struct {
    const char *operation; /* in full: "llvm.pow" */
    const char *type;      /* as in a request */
    const char *expansion; /* "pow", "split", "promote", ...; NULL if it was left as it is */
    const char *refusal;   /* why it was left; NULL if it was replaced */
    size_t count;          /* of instructions */
} IselFallbackEntry;

typedef struct IselFallbackReport IselFallbackReport;

/* Expands the requested operations throughout a valid module, those that the expansions bring in included.
 * Set the module's triple and data layout first: they decide byte order, alignment, barriers and where
 * constant tables live.
 * Returns a report for the caller to free, or NULL if memory ran out; the module is valid either way. */
ISEL_FALLBACK_API IselFallbackReport *isel_fallback_expand(LLVMModuleRef module,
                                                           const IselFallbackRequest *requests, size_t count);

/* Lists every operation and type in a module, with neither expansion nor refusal, and changes nothing. For a
 * caller that finds out by itself what to request. */
ISEL_FALLBACK_API IselFallbackReport *isel_fallback_survey(LLVMModuleRef module);

/* Whether a request could name this operation, as opposed to its being misspelt. */
ISEL_FALLBACK_API bool isel_fallback_is_operation(const char *operation);

/* The entry at `index`, in the order first met, or NULL past the last. It lives as long as the report. */
ISEL_FALLBACK_API const IselFallbackEntry *isel_fallback_report_entry(const IselFallbackReport *report,
                                                                      size_t index);

ISEL_FALLBACK_API void isel_fallback_report_free(IselFallbackReport *report);

#ifdef __cplusplus
}
#endif

#endif
