; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vp.roundeven.v2bf16: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <2 x bfloat> @f(<2 x bfloat> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x bfloat> @llvm.vp.roundeven.v2bf16(<2 x bfloat> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x bfloat> %v0
}

declare <2 x bfloat> @llvm.vp.roundeven.v2bf16(<2 x bfloat>, <2 x i1>, i32)
