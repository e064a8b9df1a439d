; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select bitcast bfloat to <2 x i8> (bug)
; EXPECT 22: cannot-select: Cannot select: any_extend
; EXPECT 19: cannot-select: Cannot select: any_extend
define amdgpu_kernel void @f(ptr addrspace(1) %a0, bfloat %a1) {
  %v0 = bitcast bfloat %a1 to <2 x i8>
  store volatile <2 x i8> %v0, ptr addrspace(1) %a0
  ret void
}
