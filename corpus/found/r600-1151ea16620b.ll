; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'AMDGPU Control Flow Graph structurizer Pass' on br + sitofp + store (bug)
; EXPECT 22: signal: AMDGPU Control Flow Graph structurizer Pass
; EXPECT 19: signal: AMDGPU Control Flow Graph structurizer Pass
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i64 %a1, i1 %a2) {
bb0:
  br label %bb1

bb1:
  br i1 %a2, label %bb3, label %bb2

bb2:
  %v0 = sitofp i64 %a1 to half
  store half %v0, ptr addrspace(1) %a0
  br label %bb4

bb3:
  br label %bb4

bb4:
  br label %bb1
}
