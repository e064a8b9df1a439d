; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.get.fpenv.i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_GET_FPENV
define void @f() {
  %v0 = call i64 @llvm.get.fpenv.i64()
  ret void
}

declare i64 @llvm.get.fpenv.i64()
