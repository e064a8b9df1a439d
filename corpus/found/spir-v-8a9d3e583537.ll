; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.set.fpenv.i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SET_FPENV
define void @f(i32 %a0) {
  call void @llvm.set.fpenv.i32(i32 %a0)
  ret void
}

declare void @llvm.set.fpenv.i32(i32)
