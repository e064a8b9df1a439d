; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] SIGSEGV in 'Split GEPs to a variadic base and a constant offset for better CSE' on getelementptr + llvm.ptrmask + load (bug)
; EXPECT 22: signal: Split GEPs to a variadic base and a constant offset for better CSE
define ptx_kernel void @f(i32 %a0, ptr %a1, i32 %a2) {
  %v0 = call ptr @llvm.ptrmask.p0.i32(ptr %a1, i32 %a0)
  %v1 = getelementptr i32, ptr %v0, i32 %a2
  %v2 = load i1, ptr %v1
  ret void
}

declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
