; RUN: llc -mtriple=spirv32-unknown-unknown -O0 < %s
; [SPIR-V] Cannot legalize llvm.ctlz.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_CTLZ
define i1 @f(i1 %a0) {
  %v0 = call i1 @llvm.ctlz.i1(i1 %a0, i1 false)
  ret i1 %v0
}

declare i1 @llvm.ctlz.i1(i1, i1 immarg)
