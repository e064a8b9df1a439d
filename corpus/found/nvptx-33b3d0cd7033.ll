; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vector.interleave7.v14i32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <14 x i32> @f(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5, <2 x i32> %a6) {
  %v0 = call <14 x i32> @llvm.vector.interleave7.v14i32(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5, <2 x i32> %a6)
  ret <14 x i32> %v0
}

declare <14 x i32> @llvm.vector.interleave7.v14i32(<2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>)
