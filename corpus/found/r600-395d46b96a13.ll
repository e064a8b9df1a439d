; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.vp.ceil.v2f16: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<2 x half> %a0, <2 x i1> %a1, i32 %a2, ptr addrspace(1) %a3) {
  %v0 = call <2 x half> @llvm.vp.ceil.v2f16(<2 x half> %a0, <2 x i1> %a1, i32 %a2)
  store <2 x half> %v0, ptr addrspace(1) %a3
  ret void
}

declare <2 x half> @llvm.vp.ceil.v2f16(<2 x half>, <2 x i1>, i32)
