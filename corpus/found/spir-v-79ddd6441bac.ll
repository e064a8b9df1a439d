; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.minimumnum.f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FMINIMUMNUM
define float @f(float %a0, float %a1) {
  %v0 = call float @llvm.minimumnum.f32(float %a0, float %a1)
  ret float %v0
}

declare float @llvm.minimumnum.f32(float, float)
