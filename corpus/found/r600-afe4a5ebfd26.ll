; RUN: llc -mtriple=r600 -mcpu=cypress -O0 < %s
; [R600] store { <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8> }: Do not know how to promote this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(ptr addrspace(1) %a0, { <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8> } %a1) {
  store { <1 x i8>, <1 x i8>, <1 x i8>, <1 x i8> } %a1, ptr addrspace(1) %a0
  ret void
}
