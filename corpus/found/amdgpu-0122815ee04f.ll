; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] atomicrmw fsub bfloat: unable to translate instruction: fsub (bug)
; EXPECT 22: fatal: unable to translate instruction
; EXPECT 19: ok
define void @f(ptr addrspace(1) %a0, bfloat %a1) {
  %v0 = atomicrmw fsub ptr addrspace(1) %a0, bfloat %a1 monotonic
  ret void
}
