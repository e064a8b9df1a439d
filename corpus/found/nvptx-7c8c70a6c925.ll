; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] llvm.vector.partial.reduce.add.v2i32.v2i32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: bad-output: llvm.vector.partial.reduce.add.v2i32.v2i32 is not an intrinsic of this LLVM, and compiles to a plain call
define <2 x i32> @f(<2 x i32> %a0, <2 x i32> %a1) {
  %v0 = call <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v2i32(<2 x i32> %a0, <2 x i32> %a1)
  ret <2 x i32> %v0
}

declare <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v2i32(<2 x i32>, <2 x i32>)
