; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select llvm.reset.fpenv (bug)
; EXPECT 22: cannot-select: cannot select: G_RESET_FPENV
define void @f() {
  call void @llvm.reset.fpenv()
  ret void
}

declare void @llvm.reset.fpenv()
