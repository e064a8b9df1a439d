/* The executors that executor.c chooses from. */
#pragma once

#include "codegen/target/target.h"

typedef struct Executor Executor;

bool command_serves(const Target *target);
bool command_open(Executor *executor, GError **error);

bool ptx_interpreter_serves(const Target *target);
bool ptx_interpreter_open(Executor *executor, GError **error);

bool opencl_serves(const Target *target);
bool opencl_open(Executor *executor, GError **error);

bool native_serves(const Target *target);
bool native_open(Executor *executor, GError **error);
