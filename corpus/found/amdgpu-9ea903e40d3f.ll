; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] llvm.experimental.constrained.sitofp.f64.i32: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
; EXPECT 19: fatal: unable to translate instruction: call
define void @f(i32 %a0) strictfp {
  %v0 = call double @llvm.experimental.constrained.sitofp.f64.i32(i32 %a0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare double @llvm.experimental.constrained.sitofp.f64.i32(i32, metadata, metadata)
