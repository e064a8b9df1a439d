; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select load float (bug)
; EXPECT 22: cannot-select: Cannot select: GlobalAddress
; EXPECT 19: cannot-select: Cannot select: GlobalAddress
@outside1 = external addrspace(1) global [256 x i32], align 16

define amdgpu_kernel void @f() {
  %v0 = load volatile float, ptr addrspace(1) @outside1
  ret void
}
