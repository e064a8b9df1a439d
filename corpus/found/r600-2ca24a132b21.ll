; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select extload from br (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(i1 %a0) {
bb0:
  br i1 %a0, label %bb1, label %bb2

bb1:
  ret void

bb2:
  ret void
}
