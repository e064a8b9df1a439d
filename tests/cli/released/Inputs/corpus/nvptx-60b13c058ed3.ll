; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_70 < %s
; [NVPTX] No library routine for sdiv i128 (gap)
; EXPECT 16: no-libcall: Undefined external symbol
; EXPECT 22: ok
define i128 @f(i128 %a0, i128 %a1) {
  %v0 = sdiv i128 %a0, %a1
  ret i128 %v0
}
