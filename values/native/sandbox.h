/* Keeps generated code, and the emulator that runs it, from touching anything but the driver's descriptors.
 */
#pragma once

/*
 * In a child: becomes the program at DRIVER_IMAGE, or `emulator`, a command line that names it. Returns only
 * if that fails, after saying why on the standard error.
 */
void sandbox_execute(char *const *emulator);
