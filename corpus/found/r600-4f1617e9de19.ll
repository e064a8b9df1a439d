; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.vector.interleave4.v4i1: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: diagnostic: unsupported call to function
define amdgpu_kernel void @f(<1 x i1> %a0, <1 x i1> %a1, <1 x i1> %a2, <1 x i1> %a3, ptr addrspace(1) %a4) {
  %v0 = call <4 x i1> @llvm.vector.interleave4.v4i1(<1 x i1> %a0, <1 x i1> %a1, <1 x i1> %a2, <1 x i1> %a3)
  store <4 x i1> %v0, ptr addrspace(1) %a4
  ret void
}

declare <4 x i1> @llvm.vector.interleave4.v4i1(<1 x i1>, <1 x i1>, <1 x i1>, <1 x i1>)
