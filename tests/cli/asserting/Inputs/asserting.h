/*
 * A library that stands in front of the stock libLLVM 22, and asserts at the C interface what a build with
 * assertions would assert further in. What it does not define is found in the stock library.
 */
#pragma once

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

/* Aborts as assert() does. A caller may survive that, so it first appends a line to $ASSERTING_LOG. */
_Noreturn void violated(const char *condition, const char *file, unsigned line, const char *function);

#define REQUIRE(condition) ((condition) ? (void)0 : violated(#condition, __FILE__, __LINE__, __func__))

/* The stock library's function, looked up once. */
#define STOCK(function, symbol)                                                                              \
    ({                                                                                                       \
        static void *found;                                                                                  \
        (__typeof__(&(function)))(found ? found : (found = dlsym(RTLD_NEXT, symbol)));                       \
    })

/* Defines LLVM<name>. The last line is there to take a semicolon. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(result, name, parameters, arguments, condition)                                                 \
    result LLVM##name parameters                                                                             \
    {                                                                                                        \
        REQUIRE(condition);                                                                                  \
        return STOCK(LLVM##name, "LLVM" #name) arguments;                                                    \
    }                                                                                                        \
    result LLVM##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

/* For a function whose one parameter is `t`, or `v`. */
#define WRAP_TYPE(result, name, condition) WRAP(result, name, (Type t), (t), condition)
#define WRAP_VALUE(result, name, condition) WRAP(result, name, (Value v), (v), condition)

typedef LLVMTypeRef Type;
typedef LLVMValueRef Value;

/* A release build keeps the predicates that its assertions would have called. */
bool may_be_result(Type type) __asm__("_ZN4llvm12FunctionType17isValidReturnTypeEPNS_4TypeE");
bool may_be_parameter(Type type) __asm__("_ZN4llvm12FunctionType19isValidArgumentTypeEPNS_4TypeE");
bool may_be_lane(Type type) __asm__("_ZN4llvm10VectorType18isValidElementTypeEPNS_4TypeE");
bool may_be_element(Type type) __asm__("_ZN4llvm9ArrayType18isValidElementTypeEPNS_4TypeE");
bool may_be_pointed_at(Type type) __asm__("_ZN4llvm11PointerType18isValidElementTypeEPNS_4TypeE");

#define IS(type, kind) (LLVMGetTypeKind(type) == LLVM##kind##TypeKind)

bool is_vector(Type type);
bool is_float(Type type);
bool is_power_of_two(unsigned long long number);
/* A vector's element, or else the type itself. */
Type scalar_of(Type type);
/* Of an integer or a float, or of a vector's element; otherwise 0. */
unsigned scalar_bits(Type type);
/* Both are scalars, or vectors of one length. */
bool same_lanes(Type a, Type b);
bool all_have_type(Value *values, unsigned count, Type type);
