; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s
; [AMDGPU] llvm.vp.maximum.v2f32: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call <2 x float> @llvm.vp.maximum.v2f32(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vp.maximum.v2f32(<2 x float>, <2 x float>, <2 x i1>, i32)
