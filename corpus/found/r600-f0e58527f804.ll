; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.constrained.atan.f16: Do not know how to promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(half %a0) strictfp {
  %v0 = call half @llvm.experimental.constrained.atan.f16(half %a0, metadata !"round.downward", metadata !"fpexcept.strict") strictfp
  ret void
}

declare half @llvm.experimental.constrained.atan.f16(half, metadata, metadata)
