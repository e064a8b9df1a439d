; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.fptrunc.round.v2f16.v2f64: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <2 x half> @f(<2 x double> %a0) {
  %v0 = call <2 x half> @llvm.fptrunc.round.v2f16.v2f64(<2 x double> %a0, metadata !"round.upward")
  ret <2 x half> %v0
}

declare <2 x half> @llvm.fptrunc.round.v2f16.v2f64(<2 x double>, metadata)
