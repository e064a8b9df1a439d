; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.maximumnum.f16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FMAXIMUMNUM
define half @f(half %a0, half %a1) {
  %v0 = call half @llvm.maximumnum.f16(half %a0, half %a1)
  ret half %v0
}

declare half @llvm.maximumnum.f16(half, half)
