; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s
; [AMDGPU] Cannot select llvm.amdgcn.fdot2c.f32.bf16 (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.amdgcn.fdot2c.f32.bf16
; EXPECT 19: bad-output: llvm.amdgcn.fdot2c.f32.bf16 is not an intrinsic of this LLVM, and compiles to a plain call
define float @f(<2 x bfloat> %a0, <2 x bfloat> %a1, float %a2) {
  %v0 = call float @llvm.amdgcn.fdot2c.f32.bf16(<2 x bfloat> %a0, <2 x bfloat> %a1, float %a2, i1 false)
  ret float %v0
}

declare float @llvm.amdgcn.fdot2c.f32.bf16(<2 x bfloat>, <2 x bfloat>, float, i1 immarg)
