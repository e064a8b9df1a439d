; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] Cannot select llvm.nvvm.bf2h.rn.ftz (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.nvvm.bf2h.rn.ftz
; EXPECT 19: cannot-select: Cannot select: intrinsic %llvm.nvvm.bf2h.rn.ftz
define i16 @f(bfloat %a0) {
  %v0 = call i16 @llvm.nvvm.bf2h.rn.ftz(bfloat %a0)
  ret i16 %v0
}

declare i16 @llvm.nvvm.bf2h.rn.ftz(bfloat)
