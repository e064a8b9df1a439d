; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'Greedy Register Allocator' on alloca + ptrtoint + store (bug)
; EXPECT 22: signal: Greedy Register Allocator
; EXPECT 19: fatal: no registers from class available to allocate
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i64 %a1, ptr addrspace(3) %a2) {
  %v0 = alloca [32 x double], addrspace(5)
  %v1 = ptrtoint ptr addrspace(5) %v0 to i64
  store i64 %v1, ptr addrspace(3) %a2
  store i64 %a1, ptr addrspace(1) %a0
  ret void
}
