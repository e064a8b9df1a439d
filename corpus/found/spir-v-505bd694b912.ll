; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.fptosi.i32.f16: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(half %a0) strictfp {
  %v0 = call i32 @llvm.experimental.constrained.fptosi.i32.f16(half %a0, metadata !"fpexcept.strict") strictfp
  ret void
}

declare i32 @llvm.experimental.constrained.fptosi.i32.f16(half, metadata)
