; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s
; [AMDGPU] Cannot select fptosi bfloat to i1 (bug)
; EXPECT 22: cannot-select: Cannot select: fp_to_sint
; EXPECT 19: cannot-select: Cannot select: fp_to_sint
define i1 @f(bfloat %a0) {
  %v0 = fptosi bfloat %a0 to i1
  ret i1 %v0
}
