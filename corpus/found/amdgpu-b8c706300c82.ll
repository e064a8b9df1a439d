; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.vector.reduce.fadd.v3f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_VECREDUCE_FADD
; EXPECT 19: legalize: unable to legalize instruction: G_VECREDUCE_FADD
define float @f(float %a0, <3 x float> %a1) {
  %v0 = call fast float @llvm.vector.reduce.fadd.v3f32(float %a0, <3 x float> %a1)
  ret float %v0
}

declare float @llvm.vector.reduce.fadd.v3f32(float, <3 x float>)
