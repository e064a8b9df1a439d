; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'Unnamed pass: implement Pass::getPassName()' on llvm.experimental.vp.strided.store.v2f32.p3.i64 (bug)
; EXPECT 22: signal: Unnamed pass: implement Pass::getPassName()
; EXPECT 19: signal: Unnamed pass: implement Pass::getPassName()
define amdgpu_kernel void @f(<2 x float> %a0, ptr addrspace(3) %a1, i64 %a2, <2 x i1> %a3, i32 %a4) {
  call void @llvm.experimental.vp.strided.store.v2f32.p3.i64(<2 x float> %a0, ptr addrspace(3) %a1, i64 %a2, <2 x i1> %a3, i32 %a4)
  ret void
}

declare void @llvm.experimental.vp.strided.store.v2f32.p3.i64(<2 x float>, ptr addrspace(3), i64, <2 x i1>, i32)
