; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'Unnamed pass: implement Pass::getPassName()' on fptosi half to i1 (bug)
; EXPECT 22: signal: Unnamed pass: implement Pass::getPassName()
; EXPECT 19: signal: Unnamed pass: implement Pass::getPassName()
define amdgpu_kernel void @f(half %a0, ptr addrspace(1) %a1) {
  %v0 = fptosi half %a0 to i1
  store i1 %v0, ptr addrspace(1) %a1
  ret void
}
