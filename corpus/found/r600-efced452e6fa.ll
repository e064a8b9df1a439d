; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] SIGSEGV in 'Greedy Register Allocator' on alloca + br + freeze + getelementptr + icmp + ... (bug)
; EXPECT 22: signal: Greedy Register Allocator
; EXPECT 19: fatal: no registers from class available to allocate
define amdgpu_kernel void @f(ptr addrspace(4) %a0, i1 %a1, ptr addrspace(5) %a2, i64 %a3, i32 %a4, i1 %a5) {
bb0:
  %v0 = load i64, ptr addrspace(4) %a0
  %v1 = freeze i64 %v0
  %v2 = alloca [64 x i32], addrspace(5)
  %v3 = select i1 %a5, i64 %v1, i64 %a3
  %v4 = getelementptr i32, ptr addrspace(5) %v2, i32 %a4
  %v5 = icmp ugt ptr addrspace(5) %v4, %a2
  %v6 = or i1 %a1, %v5
  %v7 = trunc i64 %v3 to i1
  br i1 %v7, label %bb2, label %bb1

bb1:
  ret void

bb2:
  ret void
}
