; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.set.fpmode.i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SET_FPMODE
define void @f(i64 %a0) {
  call void @llvm.set.fpmode.i64(i64 %a0)
  ret void
}

declare void @llvm.set.fpmode.i64(i64)
