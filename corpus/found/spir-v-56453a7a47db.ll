; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.fmuladd.f32: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(float %a0, float %a1, float %a2) strictfp {
  %v0 = call float @llvm.experimental.constrained.fmuladd.f32(float %a0, float %a1, float %a2, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret void
}

declare float @llvm.experimental.constrained.fmuladd.f32(float, float, float, metadata, metadata)
