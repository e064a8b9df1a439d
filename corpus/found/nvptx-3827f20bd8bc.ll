; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] llvm.vector.interleave3.v3i16: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define <3 x i16> @f(<1 x i16> %a0, <1 x i16> %a1, <1 x i16> %a2) {
  %v0 = call <3 x i16> @llvm.vector.interleave3.v3i16(<1 x i16> %a0, <1 x i16> %a1, <1 x i16> %a2)
  ret <3 x i16> %v0
}

declare <3 x i16> @llvm.vector.interleave3.v3i16(<1 x i16>, <1 x i16>, <1 x i16>)
