; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select store float (bug)
; EXPECT 22: cannot-select: Cannot select: GlobalAddress
; EXPECT 19: cannot-select: Cannot select: GlobalAddress
@outside1 = external addrspace(1) global [256 x i32], align 16

define amdgpu_kernel void @f(float %a0) {
  store float %a0, ptr addrspace(1) @outside1
  ret void
}
