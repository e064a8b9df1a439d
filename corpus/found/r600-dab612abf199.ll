; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select load float (bug)
; EXPECT 22: cannot-select: Cannot select: load
; EXPECT 19: cannot-select: Cannot select: load
define amdgpu_kernel void @f(ptr addrspace(1) %a0) {
  %v0 = load volatile float, ptr addrspace(1) %a0
  ret void
}
