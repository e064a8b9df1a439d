; RUN: llc -mtriple=r600 -mcpu=redwood -O0 < %s
; [R600] Cannot select fdiv bfloat (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(bfloat %a0) {
  %v0 = fdiv bfloat %a0, %a0
  ret void
}
