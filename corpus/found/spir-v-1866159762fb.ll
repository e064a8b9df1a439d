; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.readsteadycounter (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_READSTEADYCOUNTER
define void @f() {
  %v0 = call i64 @llvm.readsteadycounter()
  ret void
}

declare i64 @llvm.readsteadycounter()
