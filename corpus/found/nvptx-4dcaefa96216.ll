; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] Cannot select llvm.thread.pointer.p0 (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.thread.pointer
; EXPECT 19: bad-output: llvm.thread.pointer.p0 is not an intrinsic of this LLVM, and compiles to a plain call
define ptr @f() {
  %v0 = call ptr @llvm.thread.pointer.p0()
  ret ptr %v0
}

declare ptr @llvm.thread.pointer.p0()
