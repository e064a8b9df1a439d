; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.vp.splice.v2i8: Do not know how to promote this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<2 x i8> %a0, <2 x i8> %a1, <2 x i1> %a2, i32 %a3, i32 %a4, ptr addrspace(1) %a5) {
  %v0 = call <2 x i8> @llvm.experimental.vp.splice.v2i8(<2 x i8> %a0, <2 x i8> %a1, i32 0, <2 x i1> %a2, i32 %a3, i32 %a4)
  store <2 x i8> %v0, ptr addrspace(1) %a5
  ret void
}

declare <2 x i8> @llvm.experimental.vp.splice.v2i8(<2 x i8>, <2 x i8>, i32 immarg, <2 x i1>, i32, i32)
