; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx75 < %s
; ORACLE values
; INPUT %a0 = float 0xc0400000
; INPUT %a1 = float 0xc0400000
; EXPECT 19: wrong-code: wrong result
; EXPECT 22: wrong-code: wrong result
define float @f(float %a0, float %a1) {
  %v0 = frem float %a0, %a1
  ret float %v0
}
