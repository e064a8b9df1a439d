; RUN: llc -mtriple=r600 -mcpu=cypress -O0 < %s
; [R600] Cannot select select half (bug)
; EXPECT 22: cannot-select: Cannot select: extload
; EXPECT 19: cannot-select: Cannot select: extload
define amdgpu_kernel void @f(i1 %a0, half %a1, half %a2) {
  %v0 = select i1 %a0, half %a1, half %a2
  ret void
}
