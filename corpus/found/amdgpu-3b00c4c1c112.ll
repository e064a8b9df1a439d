; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; [AMDGPU] Cannot select fptoui bfloat to i1 (bug)
; EXPECT 22: cannot-select: Cannot select: fp_to_uint
; EXPECT 19: cannot-select: Cannot select: fp_to_uint
define i1 @f(bfloat %a0) {
  %v0 = fptoui bfloat %a0 to i1
  ret i1 %v0
}
