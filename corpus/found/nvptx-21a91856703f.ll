; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] llvm.vp.is.fpclass.v2f16: Do not know how to split the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x i1> @f(<2 x half> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i1> @llvm.vp.is.fpclass.v2f16(<2 x half> %a0, i32 0, <2 x i1> %a1, i32 %a2)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.vp.is.fpclass.v2f16(<2 x half>, i32 immarg, <2 x i1>, i32)
