; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] SIGSEGV in 'AMDGPU Control Flow Graph structurizer Pass' on br + store (bug)
; EXPECT 22: signal: AMDGPU Control Flow Graph structurizer Pass
; EXPECT 19: signal: AMDGPU Control Flow Graph structurizer Pass
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i1 %a1, float %a2) {
bb0:
  br label %bb1

bb1:
  br i1 %a1, label %bb2, label %bb3

bb2:
  store float %a2, ptr addrspace(1) %a0
  br label %bb3

bb3:
  br label %bb1
}
