; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.get.fpmode.i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_GET_FPMODE
define void @f() {
  %v0 = call i32 @llvm.get.fpmode.i32()
  ret void
}

declare i32 @llvm.get.fpmode.i32()
