; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vector.interleave4.v8i1: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <8 x i1> @f(<2 x i1> %a0, <2 x i1> %a1, <2 x i1> %a2, <2 x i1> %a3) {
  %v0 = call <8 x i1> @llvm.vector.interleave4.v8i1(<2 x i1> %a0, <2 x i1> %a1, <2 x i1> %a2, <2 x i1> %a3)
  ret <8 x i1> %v0
}

declare <8 x i1> @llvm.vector.interleave4.v8i1(<2 x i1>, <2 x i1>, <2 x i1>, <2 x i1>)
