; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] Cannot select llvm.canonicalize.bf16 (bug)
; EXPECT 22: cannot-select: Cannot select: fcanonicalize
; EXPECT 19: cannot-select: Cannot select: fcanonicalize
define bfloat @f(bfloat %a0) {
  %v0 = call bfloat @llvm.canonicalize.bf16(bfloat %a0)
  ret bfloat %v0
}

declare bfloat @llvm.canonicalize.bf16(bfloat)
