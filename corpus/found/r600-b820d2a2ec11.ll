; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select bitcast half to i16 (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(half %a0, ptr addrspace(1) %a1) {
  %v0 = bitcast half %a0 to i16
  store i16 %v0, ptr addrspace(1) %a1
  ret void
}
