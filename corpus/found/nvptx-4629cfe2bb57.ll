; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vector.interleave6.v12i32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <12 x i32> @f(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5) {
  %v0 = call <12 x i32> @llvm.vector.interleave6.v12i32(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5)
  ret <12 x i32> %v0
}

declare <12 x i32> @llvm.vector.interleave6.v12i32(<2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>)
