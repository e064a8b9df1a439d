; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select store half (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(ptr addrspace(1) %a0, half %a1) {
  store half %a1, ptr addrspace(1) %a0
  ret void
}
