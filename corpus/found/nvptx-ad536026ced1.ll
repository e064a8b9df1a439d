; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Cannot select llvm.nvvm.fmax.ftz.nan.xorsign.abs.bf16 (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.nvvm.fmax.ftz.nan.xorsign.abs.bf16
define bfloat @f(bfloat %a0, bfloat %a1) {
  %v0 = call bfloat @llvm.nvvm.fmax.ftz.nan.xorsign.abs.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.nvvm.fmax.ftz.nan.xorsign.abs.bf16(bfloat, bfloat)
