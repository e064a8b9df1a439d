; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot select llvm.vector.reduce.fadd.v1f32 (bug)
; EXPECT 22: cannot-select: cannot select: G_FADD
define float @f(<1 x float> %a0, float %a1) {
  %v0 = call float @llvm.vector.reduce.fadd.v1f32(float %a1, <1 x float> %a0)
  ret float %v0
}

declare float @llvm.vector.reduce.fadd.v1f32(float, <1 x float>)
