; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select llvm.set.rounding (bug)
; EXPECT 22: cannot-select: Cannot select: set_rounding
; EXPECT 19: cannot-select: Cannot select: set_rounding
define amdgpu_kernel void @f(i32 %a0) {
  call void @llvm.set.rounding(i32 %a0)
  ret void
}

declare void @llvm.set.rounding(i32)
