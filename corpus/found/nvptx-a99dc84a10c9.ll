; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] Cannot select llvm.vscale.i64 (bug)
; EXPECT 22: cannot-select: Cannot select: vscale
define i64 @f() {
  %v0 = call i64 @llvm.vscale.i64()
  ret i64 %v0
}

declare i64 @llvm.vscale.i64()
