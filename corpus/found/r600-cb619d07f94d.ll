; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] llvm.vp.cttz.elts.i32.v2i16: Do not know how to promote this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(<2 x i16> %a0, <2 x i1> %a1, i32 %a2, ptr addrspace(1) %a3) {
  %v0 = call i32 @llvm.vp.cttz.elts.i32.v2i16(<2 x i16> %a0, i1 false, <2 x i1> %a1, i32 %a2)
  store i32 %v0, ptr addrspace(1) %a3
  ret void
}

declare i32 @llvm.vp.cttz.elts.i32.v2i16(<2 x i16>, i1 immarg, <2 x i1>, i32)
