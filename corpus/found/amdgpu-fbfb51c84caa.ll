; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 < %s
; [AMDGPU] llvm.minimum.bf16: Do not know how to soft promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: ok
define bfloat @f(bfloat %a0, bfloat %a1) {
  %v0 = call nnan bfloat @llvm.minimum.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.minimum.bf16(bfloat, bfloat)
