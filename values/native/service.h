/*
 * The runtime routines that back ends call, such as __addtf3 and memcpy. No library is linked: the host
 * computes what is hard, and the rest is written in IR.
 */
#pragma once

#include "values/native/platform.h"
#include "values/number.h"

enum {
    SERVICE_ARITY = 4
};

/* Bits of a set of the ways in which two floats can compare. */
enum {
    IS_LESS = 1,
    IS_EQUAL = 2,
    IS_GREATER = 4,
    IS_UNORDERED = 8
};

/* A family of routines. In its IR, $F, $G and $I stand for the types that a name gives, and $N for $I's
 * bytes. */
typedef struct {
    const char *names; /* patterns, with the placeholders that service.c lists */
    /*
     * Results, a colon, and parameters. F and G are floats; I is the integer, and U the same unsigned; i is
     * C's int, l long, L long long, and p a pointer; e is an int that is returned through a last parameter.
     * A comparison gives b, a Boolean, s, a sign, or q, SPARC's code.
     */
    const char *signature;
    /* An intrinsic's name, or IR that gives %r from %a, %b and %c, for which a back end calls the routine. */
    const char *operation;

    /* One of these says what it computes. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    void (*integer)(mpz_ptr, mpz_srcptr, mpz_srcptr);
    unsigned relations; /* in which its operation is true */
    const char *body;   /* IR; the operation then takes two of $I, and tells whether the routine worked */
} Recipe;

typedef struct {
    const char *name;
    const Recipe *recipe;
    const Platform *platform;
    Format f, g, integer;
} Service;

/* Each ends with an empty row. */
extern const Recipe computed_recipes[];
extern const Recipe written_recipes[];

/* False if there is no such routine here. */
bool service_find(Service *service, const Platform *platform, const char *name);
/* Of a letter in its signature. */
Format service_format(const Service *service, char letter);
/* The letters after the colon. */
const char *service_parameters(const Service *service);
/* For one without a body. It has one or two results. */
void service_compute(const Service *service, const Bits *arguments, Bits *results);
/* What its operation gives: for a comparison 0 or 1, and otherwise its last result. */
Bits service_expect(const Service *service, const Bits *arguments);
