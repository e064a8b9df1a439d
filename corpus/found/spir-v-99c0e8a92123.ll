; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.minnum.f32: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(float %a0, float %a1) strictfp {
  %v0 = call float @llvm.experimental.constrained.minnum.f32(float %a0, float %a1, metadata !"fpexcept.strict") strictfp
  ret void
}

declare float @llvm.experimental.constrained.minnum.f32(float, float, metadata)
