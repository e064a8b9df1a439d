/* Known faults of qemu. Each has a probe, since versions, backports and the host's CPU all matter. */
#pragma once

#include "values/native/child.h"

/* The IR of each probe for the platform. One that LLVM cannot assemble is for instructions that it never
 * emits. */
GStrv errata_probes(const Platform *platform);
/* Runs the probes in the image. Where an option cures a fault, the runner gets it; `faults` are the others.
 */
bool errata_probe(Runner *runner, const Image *image, guint64 *faults, GError **error);
/* Makes the instructions that are at fault illegal, so that a routine which reaches one is skipped. */
void errata_forbid(guint64 faults, Image *image);
