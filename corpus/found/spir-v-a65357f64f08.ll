; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.umul.fix.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UMULFIX
define i1 @f(i1 %a0, i1 %a1) {
  %v0 = call i1 @llvm.umul.fix.i1(i1 %a0, i1 %a1, i32 0)
  ret i1 %v0
}

declare i1 @llvm.umul.fix.i1(i1, i1, i32 immarg)
