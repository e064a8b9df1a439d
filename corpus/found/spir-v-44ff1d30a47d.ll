; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.sitofp.f32.i16: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(i16 %a0) strictfp {
  %v0 = call float @llvm.experimental.constrained.sitofp.f32.i16(i16 %a0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare float @llvm.experimental.constrained.sitofp.f32.i16(i16, metadata, metadata)
