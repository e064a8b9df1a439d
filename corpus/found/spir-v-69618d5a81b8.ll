; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'SPIRV pre legalizer' on llvm.vector.reduce.fmul.v3f16 (bug)
; EXPECT 22: signal: SPIRV pre legalizer
define void @f(half %a0, <3 x half> %a1) {
  %v0 = call fast half @llvm.vector.reduce.fmul.v3f16(half %a0, <3 x half> %a1)
  ret void
}

declare half @llvm.vector.reduce.fmul.v3f16(half, <3 x half>)
