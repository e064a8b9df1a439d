; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_70 < %s
; [NVPTX] No library routine for llvm.exp.f32 (gap)
; EXPECT 22: no-libcall: no libcall available for fexp
; EXPECT 16: no-libcall: Undefined external symbol
define float @f(float %a0) {
  %v0 = call float @llvm.exp.f32(float %a0)
  ret float %v0
}

declare float @llvm.exp.f32(float)
