; RUN: llc -mtriple=r600 -mcpu=cayman -O0 < %s
; [R600] Cannot select fmul bfloat (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(bfloat %a0, bfloat %a1) {
  %v0 = fmul bfloat %a1, %a0
  ret void
}
