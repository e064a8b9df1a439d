; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select store { bfloat, bfloat } (bug)
; EXPECT 22: cannot-select: Cannot select: fp_to_bf16
; EXPECT 19: cannot-select: Cannot select: fp_to_bf16
define amdgpu_kernel void @f(ptr addrspace(1) %a0, { bfloat, bfloat } %a1) {
  store { bfloat, bfloat } %a1, ptr addrspace(1) %a0
  ret void
}
