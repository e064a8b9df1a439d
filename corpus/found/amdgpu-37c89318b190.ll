; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.experimental.vp.strided.load.v2f32.p5.i64: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x float> @f(ptr addrspace(5) %a0, i64 %a1, <2 x i1> %a2, i32 %a3) {
  %v0 = call <2 x float> @llvm.experimental.vp.strided.load.v2f32.p5.i64(ptr addrspace(5) %a0, i64 %a1, <2 x i1> %a2, i32 %a3)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.experimental.vp.strided.load.v2f32.p5.i64(ptr addrspace(5), i64, <2 x i1>, i32)
