; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] Cannot select bswap from llvm.vp.bswap + store (bug)
; EXPECT 22: fatal: Broken function found, compilation aborted!
; EXPECT 19: fatal: Broken function found, compilation aborted!
define void @f(<2 x i1> %a0, ptr addrspace(1) %a1, i32 %a2) {
  %v0 = call <2 x i1> @llvm.vp.bswap.v2i1(<2 x i1> %a0, <2 x i1> %a0, i32 %a2)
  store <2 x i1> %v0, ptr addrspace(1) %a1
  ret void
}

declare <2 x i1> @llvm.vp.bswap.v2i1(<2 x i1>, <2 x i1>, i32)
