; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot select store atomic ptr addrspace(5) (bug)
; EXPECT 22: cannot-select: cannot select: G_STORE
; EXPECT 19: cannot-select: cannot select: G_STORE
define void @f(ptr addrspace(5) %a0, ptr %a1) {
  store atomic ptr addrspace(5) %a0, ptr %a1 unordered, align 8
  ret void
}
