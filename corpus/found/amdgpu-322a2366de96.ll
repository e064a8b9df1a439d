; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.experimental.vector.compress.v2f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_VECTOR_COMPRESS
; EXPECT 19: legalize: unable to legalize instruction: G_VECTOR_COMPRESS
define <2 x float> @f(<2 x float> %a0, <2 x i1> %a1, <2 x float> %a2) {
  %v0 = call <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float> %a0, <2 x i1> %a1, <2 x float> %a2)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float>, <2 x i1>, <2 x float>)
