; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.vector.extract.last.active.v8i1: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<8 x i1> %a0, <8 x i1> %a1, i1 %a2, ptr addrspace(1) %a3) {
  %v0 = call i1 @llvm.experimental.vector.extract.last.active.v8i1(<8 x i1> %a0, <8 x i1> %a1, i1 %a2)
  store i1 %v0, ptr addrspace(1) %a3
  ret void
}

declare i1 @llvm.experimental.vector.extract.last.active.v8i1(<8 x i1>, <8 x i1>, i1)
