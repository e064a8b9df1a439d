; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] llvm.experimental.constrained.ldexp.v2f16.v2i32: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x half> @f(<2 x half> %a0, <2 x i32> %a1) strictfp {
  %v0 = call <2 x half> @llvm.experimental.constrained.ldexp.v2f16.v2i32(<2 x half> %a0, <2 x i32> %a1, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret <2 x half> %v0
}

declare <2 x half> @llvm.experimental.constrained.ldexp.v2f16.v2i32(<2 x half>, <2 x i32>, metadata, metadata)
