; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.maxnum.f16: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(half %a0, half %a1) strictfp {
  %v0 = call half @llvm.experimental.constrained.maxnum.f16(half %a0, half %a1, metadata !"fpexcept.strict") strictfp
  ret void
}

declare half @llvm.experimental.constrained.maxnum.f16(half, half, metadata)
