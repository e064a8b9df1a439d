; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot select llvm.reset.fpmode (bug)
; EXPECT 22: cannot-select: cannot select: G_RESET_FPMODE
define void @f() {
  call void @llvm.reset.fpmode()
  ret void
}

declare void @llvm.reset.fpmode()
