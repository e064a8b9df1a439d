; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Cannot select llvm.set.rounding (bug)
; EXPECT 22: cannot-select: Cannot select: set_rounding
define void @f(i32 %a0) {
  call void @llvm.set.rounding(i32 %a0)
  ret void
}

declare void @llvm.set.rounding(i32)
