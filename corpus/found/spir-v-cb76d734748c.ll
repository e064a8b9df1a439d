; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.ptrmask.p0.i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_PTRMASK
define ptr @f(ptr %a0, i32 %a1) {
  %v0 = call ptr @llvm.ptrmask.p0.i32(ptr %a0, i32 %a1)
  ret ptr %v0
}

declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
