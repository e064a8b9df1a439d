; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select addrspacecast ptr addrspace(1) to ptr addrspace(5) (bug)
; EXPECT 22: cannot-select: Cannot select: addrspacecast
; EXPECT 19: cannot-select: Cannot select: addrspacecast
define amdgpu_kernel void @f(ptr addrspace(1) %a0) {
  %v0 = addrspacecast ptr addrspace(1) %a0 to ptr addrspace(5)
  store ptr addrspace(5) %v0, ptr addrspace(5) %v0
  ret void
}
