; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] SIGSEGV in 'R600 Assembly Printer' on br + insertelement + store (bug)
; EXPECT 22: signal: R600 Assembly Printer
; EXPECT 19: ok
define amdgpu_kernel void @f(i16 %a0, ptr addrspace(1) %a1, ptr addrspace(1) %a2, <2 x i16> %a3, i1 %a4, float %a5, i64 %a6, ptr addrspace(1) %a7, i32 %a8, <2 x i16> %a9) {
bb0:
  %v0 = insertelement <2 x i16> %a9, i16 %a0, i32 %a8
  br i1 %a4, label %bb2, label %bb1

bb1:
  ret void

bb2:
  store float %a5, ptr addrspace(1) %a1
  br label %bb3

bb3:
  store <2 x i16> %a3, ptr addrspace(1) %a7
  store i64 %a6, ptr addrspace(1) %a2
  store <2 x i16> %v0, ptr addrspace(1) %a7
  ret void
}
