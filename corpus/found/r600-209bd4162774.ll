; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.constrained.fdiv.f16: Do not know how to promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(half %a0, half %a1, ptr addrspace(1) %a2) strictfp {
  %v0 = call half @llvm.experimental.constrained.fdiv.f16(half %a0, half %a1, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  store half %v0, ptr addrspace(1) %a2
  ret void
}

declare half @llvm.experimental.constrained.fdiv.f16(half, half, metadata, metadata)
