; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select fp16_to_fp from br + fcmp (bug)
; EXPECT 22: cannot-select: Cannot select: fp16_to_fp
; EXPECT 19: cannot-select: Cannot select: fp16_to_fp
define amdgpu_kernel void @f(half %a0) {
bb0:
  %v0 = fcmp ult half %a0, %a0
  br label %bb1

bb1:
  br i1 %v0, label %bb1, label %bb2

bb2:
  ret void
}
