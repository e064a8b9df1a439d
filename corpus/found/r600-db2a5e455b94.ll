; RUN: llc -mtriple=r600 -mcpu=cypress -O0 < %s
; [R600] Cannot select fpext half to float (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(half %a0) {
  %v0 = fpext half %a0 to float
  ret void
}
