; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vscale.i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_VSCALE
define i64 @f() {
  %v0 = call i64 @llvm.vscale.i64()
  ret i64 %v0
}

declare i64 @llvm.vscale.i64()
