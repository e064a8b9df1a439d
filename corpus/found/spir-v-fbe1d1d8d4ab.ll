; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.sdiv.fix.i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SDIVFIX
define i64 @f(i64 %a0, i64 %a1) {
  %v0 = call i64 @llvm.sdiv.fix.i64(i64 %a0, i64 %a1, i32 1)
  ret i64 %v0
}

declare i64 @llvm.sdiv.fix.i64(i64, i64, i32 immarg)
