/* Takes out of an error message all that differs between two occurrences of one failure. */
#pragma once

/* Part of every finding's id. Raise it with any change to the rules, and keep old ids as aliases. */
#define SIGNATURE_SCHEME 1

char *signature_of_message(const char *message);
/* Which argument a convention has no place for is part of a finding's id, but tells no two faults apart. */
char *signature_without_position(const char *signature);
