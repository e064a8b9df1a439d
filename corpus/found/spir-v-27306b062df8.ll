; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.smul.fix.i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SMULFIX
define i32 @f(i32 %a0, i32 %a1) {
  %v0 = call i32 @llvm.smul.fix.i32(i32 %a0, i32 %a1, i32 15)
  ret i32 %v0
}

declare i32 @llvm.smul.fix.i32(i32, i32, i32 immarg)
