; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -global-isel < %s
; [AMDGPU][GlobalISel] llvm.experimental.constrained.uitofp.bf16.i64: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f(i64 %a0) strictfp {
  %v0 = call bfloat @llvm.experimental.constrained.uitofp.bf16.i64(i64 %a0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare bfloat @llvm.experimental.constrained.uitofp.bf16.i64(i64, metadata, metadata)
