; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Cannot select llvm.experimental.get.vector.length.i32 (bug)
; EXPECT 22: cannot-select: Cannot select: vscale
define i32 @f(i32 %a0) {
  %v0 = call i32 @llvm.experimental.get.vector.length.i32(i32 %a0, i32 2, i1 true)
  ret i32 %v0
}

declare i32 @llvm.experimental.get.vector.length.i32(i32, i32 immarg, i1 immarg)
