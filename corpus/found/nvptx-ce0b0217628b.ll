; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vp.llrint.v2i64.v2f32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <2 x i64> @f(<2 x float> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i64> @llvm.vp.llrint.v2i64.v2f32(<2 x float> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x i64> %v0
}

declare <2 x i64> @llvm.vp.llrint.v2i64.v2f32(<2 x float>, <2 x i1>, i32)
