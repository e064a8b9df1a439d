; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.sdiv.fix.v3i8: Do not know how to widen the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<3 x i8> %a0, <3 x i8> %a1, ptr addrspace(1) %a2) {
  %v0 = call <3 x i8> @llvm.sdiv.fix.v3i8(<3 x i8> %a0, <3 x i8> %a1, i32 1)
  store <3 x i8> %v0, ptr addrspace(1) %a2
  ret void
}

declare <3 x i8> @llvm.sdiv.fix.v3i8(<3 x i8>, <3 x i8>, i32 immarg)
