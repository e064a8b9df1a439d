; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] llvm.arithmetic.fence.f64: unable to map instruction (bug)
; EXPECT 22: fatal: unable to map instruction: intrinsic %llvm.arithmetic.fence
; EXPECT 19: fatal: unable to map instruction: intrinsic %llvm.arithmetic.fence
define double @f(double %a0) {
  %v0 = call double @llvm.arithmetic.fence.f64(double %a0)
  ret double %v0
}

declare double @llvm.arithmetic.fence.f64(double)
