; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] Cannot select llvm.vector.deinterleave4.v8i16 (bug)
; EXPECT 22: cannot-select: Cannot select: vector_deinterleave
; EXPECT 19: bad-output: llvm.vector.deinterleave4.v8i16 is not an intrinsic of this LLVM, and compiles to a plain call
define { <2 x i16>, <2 x i16>, <2 x i16>, <2 x i16> } @f(<8 x i16> %a0) {
  %v0 = call { <2 x i16>, <2 x i16>, <2 x i16>, <2 x i16> } @llvm.vector.deinterleave4.v8i16(<8 x i16> %a0)
  ret { <2 x i16>, <2 x i16>, <2 x i16>, <2 x i16> } %v0
}

declare { <2 x i16>, <2 x i16>, <2 x i16>, <2 x i16> } @llvm.vector.deinterleave4.v8i16(<8 x i16>)
