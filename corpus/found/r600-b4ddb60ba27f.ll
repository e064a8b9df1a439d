; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.arithmetic.fence.f16: Do not know how to promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(half %a0, ptr addrspace(1) %a1) {
  %v0 = call half @llvm.arithmetic.fence.f16(half %a0)
  store half %v0, ptr addrspace(1) %a1
  ret void
}

declare half @llvm.arithmetic.fence.f16(half)
