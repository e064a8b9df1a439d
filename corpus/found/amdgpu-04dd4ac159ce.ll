; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot select G_PHI from br + fcmp + phi (bug)
; EXPECT 22: cannot-select: cannot select: G_PHI
; EXPECT 19: cannot-select: cannot select: G_PHI
define amdgpu_kernel void @f(float %a0, float %a1, i1 %a2) {
bb0:
  %v0 = fcmp oge float %a0, %a1
  br label %bb1

bb1:
  %v1 = phi i1 [ %a2, %bb0 ], [ %v0, %bb1 ]
  br i1 %v1, label %bb1, label %bb2

bb2:
  ret void
}
