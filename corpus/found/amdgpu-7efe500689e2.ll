; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] SIGSEGV in 'AMDGPU DAG->DAG Pattern Instruction Selection' on getelementptr ptr addrspace(8) (bug)
; EXPECT 22: signal: AMDGPU DAG->DAG Pattern Instruction Selection
; EXPECT 19: ok
define ptr addrspace(8) @f(ptr addrspace(8) %a0) {
  %v0 = getelementptr i32, ptr addrspace(8) %a0, i32 100000
  ret ptr addrspace(8) %v0
}
