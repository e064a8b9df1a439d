; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] SIGSEGV in 'Finalize ISel and expand pseudo-instructions' on alloca + load + store (bug)
; EXPECT 22: signal: Finalize ISel and expand pseudo-instructions
; EXPECT 19: signal: Finalize ISel and expand pseudo-instructions
define amdgpu_kernel void @f() {
  %v0 = alloca [256 x i8], addrspace(5)
  %v1 = alloca [256 x i8], addrspace(5)
  %v2 = load float, ptr addrspace(5) %v1
  store float %v2, ptr addrspace(5) %v0
  ret void
}
