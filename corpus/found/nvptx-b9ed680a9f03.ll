; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] llvm.vp.copysign.v2f16: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x half> @f(<2 x half> %a0, <2 x half> %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call <2 x half> @llvm.vp.copysign.v2f16(<2 x half> %a0, <2 x half> %a1, <2 x i1> %a2, i32 %a3)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.vp.copysign.v2f16(<2 x half>, <2 x half>, <2 x i1>, i32)
