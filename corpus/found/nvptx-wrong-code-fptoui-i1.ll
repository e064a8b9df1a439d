; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx75 < %s
; ORACLE values
; INPUT %a0 = double 0x0
; EXPECT 19: wrong-code: wrong result
; EXPECT 22: wrong-code: wrong result
define i1 @f(double %a0) {
  %v0 = fptoui double %a0 to i1
  ret i1 %v0
}
