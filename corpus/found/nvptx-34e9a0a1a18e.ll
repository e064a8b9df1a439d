; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Cannot select llvm.nvvm.fma.rn.ftz.bf16x2 (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.nvvm.fma.rn.ftz.bf16x2
define <2 x bfloat> @f(<2 x bfloat> %a0, <2 x bfloat> %a1, <2 x bfloat> %a2) {
  %v0 = call <2 x bfloat> @llvm.nvvm.fma.rn.ftz.bf16x2(<2 x bfloat> %a0, <2 x bfloat> %a1, <2 x bfloat> %a2)
  ret <2 x bfloat> %v0
}

declare <2 x bfloat> @llvm.nvvm.fma.rn.ftz.bf16x2(<2 x bfloat>, <2 x bfloat>, <2 x bfloat>)
