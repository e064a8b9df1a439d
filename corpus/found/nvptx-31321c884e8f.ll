; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] llvm.vector.deinterleave3.v6i32: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: bad-output: llvm.vector.deinterleave3.v6i32 is not an intrinsic of this LLVM, and compiles to a plain call
define { <2 x i32>, <2 x i32>, <2 x i32> } @f(<6 x i32> %a0) {
  %v0 = call { <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave3.v6i32(<6 x i32> %a0)
  ret { <2 x i32>, <2 x i32>, <2 x i32> } %v0
}

declare { <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave3.v6i32(<6 x i32>)
