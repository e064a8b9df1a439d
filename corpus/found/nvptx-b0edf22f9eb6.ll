; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] Cannot select llvm.nvvm.bf2h.rn (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.nvvm.bf2h.rn
; EXPECT 19: cannot-select: Cannot select: intrinsic %llvm.nvvm.bf2h.rn
define i16 @f(bfloat %a0) {
  %v0 = call i16 @llvm.nvvm.bf2h.rn(bfloat %a0)
  ret i16 %v0
}

declare i16 @llvm.nvvm.bf2h.rn(bfloat)
