; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 < %s
; [AMDGPU] Cannot select truncstore from store + trunc (bug)
; EXPECT 22: cannot-select: Cannot select: truncstore
; EXPECT 19: cannot-select: Cannot select: truncstore
define void @f(<2 x i16> %a0, ptr addrspace(1) %a1) {
  %v0 = trunc <2 x i16> %a0 to <2 x i1>
  store <2 x i1> %v0, ptr addrspace(1) %a1
  ret void
}
