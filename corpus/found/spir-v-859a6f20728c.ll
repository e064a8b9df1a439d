; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.smul.fix.sat.i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SMULFIXSAT
define i32 @f(i32 %a0, i32 %a1) {
  %v0 = call i32 @llvm.smul.fix.sat.i32(i32 %a0, i32 %a1, i32 1)
  ret i32 %v0
}

declare i32 @llvm.smul.fix.sat.i32(i32, i32, i32 immarg)
