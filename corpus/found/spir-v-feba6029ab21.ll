; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.readcyclecounter (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_READCYCLECOUNTER
define void @f() {
  %v0 = call i64 @llvm.readcyclecounter()
  ret void
}

declare i64 @llvm.readcyclecounter()
