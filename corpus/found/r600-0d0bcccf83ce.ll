; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.vp.minimum.v2f32: Do not know how to promote this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3, ptr addrspace(1) %a4) {
  %v0 = call <2 x float> @llvm.vp.minimum.v2f32(<2 x float> %a0, <2 x float> %a1, <2 x i1> %a2, i32 %a3)
  store <2 x float> %v0, ptr addrspace(1) %a4
  ret void
}

declare <2 x float> @llvm.vp.minimum.v2f32(<2 x float>, <2 x float>, <2 x i1>, i32)
