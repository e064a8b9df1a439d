; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_60 < %s
; [NVPTX] Cannot select llvm.nvvm.shfl.sync.bfly.i32 (needs-feature)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32
; EXPECT 16: cannot-select: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32
define void @f(i32 %a0, i32 %a1, i32 %a2, i32 %a3) {
  %v0 = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)
  ret void
}

declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
