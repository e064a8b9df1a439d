; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] Cannot select and from store + trunc (bug)
; EXPECT 22: cannot-select: Cannot select: and
define void @f(<2 x i32> %a0, ptr addrspace(1) %a1) {
  %v0 = trunc <2 x i32> %a0 to <2 x i1>
  store <2 x i1> %v0, ptr addrspace(1) %a1
  ret void
}
