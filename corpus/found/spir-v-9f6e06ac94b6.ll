; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.fptrunc.bf16.f64: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(double %a0) strictfp {
  %v0 = call bfloat @llvm.experimental.constrained.fptrunc.bf16.f64(double %a0, metadata !"round.towardzero", metadata !"fpexcept.strict") strictfp
  ret void
}

declare bfloat @llvm.experimental.constrained.fptrunc.bf16.f64(double, metadata, metadata)
