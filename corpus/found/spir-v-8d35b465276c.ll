; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.minimum.bf16: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(bfloat %a0, bfloat %a1) strictfp {
  %v0 = call bfloat @llvm.experimental.constrained.minimum.bf16(bfloat %a0, bfloat %a1, metadata !"fpexcept.strict") strictfp
  ret void
}

declare bfloat @llvm.experimental.constrained.minimum.bf16(bfloat, bfloat, metadata)
