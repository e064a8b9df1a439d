/* Assembly text, for people. */
#pragma once

/* Its labels, instructions and data, without comments and the directives that only an assembler needs. */
char *assembly_abridge(const char *text);
