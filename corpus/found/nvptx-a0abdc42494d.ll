; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] SIGSEGV in 'Split GEPs to a variadic base and a constant offset for better CSE' on alloca + getelementptr + llvm.ptrmask (bug)
; EXPECT 22: signal: Split GEPs to a variadic base and a constant offset for better CSE
; EXPECT 19: ok
define ptr @f(i32 %a0, i32 %a1) {
  %v0 = alloca [256 x i8]
  %v1 = call ptr @llvm.ptrmask.p0.i32(ptr %v0, i32 %a0)
  %v2 = getelementptr i32, ptr %v1, i32 %a1
  ret ptr %v2
}

declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
