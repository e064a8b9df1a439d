; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.vp.llrint.v2i8.v2f32: Do not know how to promote this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<2 x float> %a0, <2 x i1> %a1, i32 %a2, ptr addrspace(1) %a3) {
  %v0 = call <2 x i8> @llvm.vp.llrint.v2i8.v2f32(<2 x float> %a0, <2 x i1> %a1, i32 %a2)
  store <2 x i8> %v0, ptr addrspace(1) %a3
  ret void
}

declare <2 x i8> @llvm.vp.llrint.v2i8.v2f32(<2 x float>, <2 x i1>, i32)
