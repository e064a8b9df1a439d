; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.vp.llrint.v2i32.v2f16: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x i32> @f(<2 x half> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i32> @llvm.vp.llrint.v2i32.v2f16(<2 x half> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x i32> %v0
}

declare <2 x i32> @llvm.vp.llrint.v2i32.v2f16(<2 x half>, <2 x i1>, i32)
