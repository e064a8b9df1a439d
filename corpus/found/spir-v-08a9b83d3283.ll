; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.udiv.fix.sat.i16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UDIVFIXSAT
define i16 @f(i16 %a0, i16 %a1) {
  %v0 = call i16 @llvm.udiv.fix.sat.i16(i16 %a0, i16 %a1, i32 1)
  ret i16 %v0
}

declare i16 @llvm.udiv.fix.sat.i16(i16, i16, i32 immarg)
