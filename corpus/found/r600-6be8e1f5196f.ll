; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'Post-RA pseudo instruction expansion pass' on getelementptr + inttoptr + load + zext (bug)
; EXPECT 22: signal: Post-RA pseudo instruction expansion pass
; EXPECT 19: signal: Post-RA pseudo instruction expansion pass
define amdgpu_kernel void @f(i1 %a0) {
  %v0 = zext i1 %a0 to i32
  %v1 = inttoptr i32 %v0 to ptr addrspace(5)
  %v2 = getelementptr i32, ptr addrspace(5) %v1, i32 -4
  %v3 = load volatile i32, ptr addrspace(5) %v2
  ret void
}
