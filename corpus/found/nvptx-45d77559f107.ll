; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] llvm.experimental.vp.strided.load.v2i8.p0.i64: Do not know how to promote this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x i8> @f(ptr %a0, i64 %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call <2 x i8> @llvm.experimental.vp.strided.load.v2i8.p0.i64(ptr %a0, i64 %a1, <2 x i1> %a2, i32 %a3)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.experimental.vp.strided.load.v2i8.p0.i64(ptr, i64, <2 x i1>, i32)
