/* Known faults of qemu. Each has a probe, since versions, backports and the host's CPU all matter. */
#pragma once

#include "values/native/station.h"

/* Adds a GBytes, which the array must free, for each probe that suits the station. */
void errata_add_probes(const Station *station, GPtrArray *objects);
/* Runs the probes in the image, and changes the station to avoid the faults that they show. */
bool errata_probe(Station *station, const Image *image, GError **error);
/* Makes the instructions that the station gets wrong illegal, so that a routine which reaches one is skipped.
 */
void errata_forbid(const Station *station, Image *image);
