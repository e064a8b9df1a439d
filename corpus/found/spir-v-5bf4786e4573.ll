; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.get.rounding (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_GET_ROUNDING
define void @f() {
  %v0 = call i32 @llvm.get.rounding()
  ret void
}

declare i32 @llvm.get.rounding()
