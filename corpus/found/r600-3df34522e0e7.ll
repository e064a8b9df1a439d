; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] llvm.experimental.constrained.log10.bf16: Do not know how to soft promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(bfloat %a0) strictfp {
  %v0 = call bfloat @llvm.experimental.constrained.log10.bf16(bfloat %a0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare bfloat @llvm.experimental.constrained.log10.bf16(bfloat, metadata, metadata)
