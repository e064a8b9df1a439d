; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] addrspacecast <2 x ptr addrspace(4)> to <2 x ptr addrspace(5)>: Cannot cast between two non-generic address spaces (bug)
; EXPECT 22: fatal: Cannot cast between two non-generic address spaces
define <2 x ptr addrspace(5)> @f(<2 x ptr addrspace(4)> %a0) {
  %v0 = addrspacecast <2 x ptr addrspace(4)> %a0 to <2 x ptr addrspace(5)>
  ret <2 x ptr addrspace(5)> %v0
}
