; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vector.interleave5.v10f32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <10 x float> @f(<2 x float> %a0, <2 x float> %a1, <2 x float> %a2, <2 x float> %a3, <2 x float> %a4) {
  %v0 = call <10 x float> @llvm.vector.interleave5.v10f32(<2 x float> %a0, <2 x float> %a1, <2 x float> %a2, <2 x float> %a3, <2 x float> %a4)
  ret <10 x float> %v0
}

declare <10 x float> @llvm.vector.interleave5.v10f32(<2 x float>, <2 x float>, <2 x float>, <2 x float>, <2 x float>)
