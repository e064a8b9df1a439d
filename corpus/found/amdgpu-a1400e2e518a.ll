; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] Cannot select llvm.maximum.bf16 (bug)
; EXPECT 22: cannot-select: Cannot select: fmaxnum_ieee
; EXPECT 19: ok
define bfloat @f(bfloat %a0, bfloat %a1) {
  %v0 = call nnan bfloat @llvm.maximum.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.maximum.bf16(bfloat, bfloat)
