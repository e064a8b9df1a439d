; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] llvm.experimental.constrained.tan.f16: Do not know how to promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(half %a0) strictfp {
  %v0 = call half @llvm.experimental.constrained.tan.f16(half %a0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare half @llvm.experimental.constrained.tan.f16(half, metadata, metadata)
