; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.experimental.vp.reverse.v2i8: Do not know how to scalarize this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x i8> @f(<2 x i8> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i8> @llvm.experimental.vp.reverse.v2i8(<2 x i8> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.experimental.vp.reverse.v2i8(<2 x i8>, <2 x i1>, i32)
