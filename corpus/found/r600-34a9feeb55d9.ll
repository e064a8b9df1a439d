; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select lshr i64 (bug)
; EXPECT 22: cannot-select: Cannot select: fshr
; EXPECT 19: cannot-select: Cannot select: fshr
define amdgpu_kernel void @f(i64 %a0, ptr addrspace(5) %a1, i64 %a2) {
  %v0 = lshr i64 %a0, %a2
  store i64 %v0, ptr addrspace(5) %a1
  ret void
}
