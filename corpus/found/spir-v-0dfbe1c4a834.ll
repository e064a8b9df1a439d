; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.cttz.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_CTTZ_ZERO_UNDEF
define i1 @f(i1 %a0) {
  %v0 = call i1 @llvm.cttz.i1(i1 %a0, i1 false)
  ret i1 %v0
}

declare i1 @llvm.cttz.i1(i1, i1 immarg)
