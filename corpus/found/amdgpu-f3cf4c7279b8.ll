; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel < %s
; [AMDGPU][GlobalISel] llvm.vp.maximum.v2f32: unable to map instruction (bug)
; EXPECT 22: fatal: unable to map instruction: intrinsic %llvm.vp.maximum
; EXPECT 19: fatal: unable to map instruction: intrinsic %llvm.vp.maximum
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call <2 x float> @llvm.vp.maximum.v2f32(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vp.maximum.v2f32(<2 x float>, <2 x float>, <2 x i1>, i32)
