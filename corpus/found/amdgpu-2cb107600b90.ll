; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize atomicrmw xchg ptr addrspace(4) (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_XCHG
; EXPECT 19: legalize: unable to legalize instruction: G_ATOMICRMW_XCHG
define void @f(ptr %a0, ptr addrspace(4) %a1) {
  %v0 = atomicrmw xchg ptr %a0, ptr addrspace(4) %a1 monotonic
  ret void
}
