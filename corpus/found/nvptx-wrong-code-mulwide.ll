; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 < %s
; ORACLE values
; INPUT %a0 = i16 0xffff
; EXPECT 19: ok
; EXPECT 22: wrong-code: wrong result
define i32 @f(i16 %a0) {
  %v0 = shl nsw i16 %a0, 15
  %v1 = sext i16 %v0 to i32
  ret i32 %v1
}
