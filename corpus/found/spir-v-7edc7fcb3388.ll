; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.canonicalize.f16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FCANONICALIZE
define half @f(half %a0) {
  %v0 = call half @llvm.canonicalize.f16(half %a0)
  ret half %v0
}

declare half @llvm.canonicalize.f16(half)
