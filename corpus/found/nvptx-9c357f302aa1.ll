; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vector.partial.reduce.fadd.v2f32.v2f32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = call <2 x float> @llvm.vector.partial.reduce.fadd.v2f32.v2f32(<2 x float> %a0, <2 x float> %a1)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vector.partial.reduce.fadd.v2f32.v2f32(<2 x float>, <2 x float>)
