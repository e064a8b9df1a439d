; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.constrained.floor.bf16: Do not know how to soft promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(bfloat %a0, ptr addrspace(1) %a1) strictfp {
  %v0 = call bfloat @llvm.experimental.constrained.floor.bf16(bfloat %a0, metadata !"fpexcept.ignore") strictfp
  store bfloat %v0, ptr addrspace(1) %a1
  ret void
}

declare bfloat @llvm.experimental.constrained.floor.bf16(bfloat, metadata)
