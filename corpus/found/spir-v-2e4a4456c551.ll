; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select G_SSUBO from extractvalue + llvm.ssub.with.overflow (bug)
; EXPECT 22: cannot-select: cannot select: G_SSUBO
define i1 @f(i1 %a0) {
  %v0 = call { i1, i1 } @llvm.ssub.with.overflow.i1(i1 %a0, i1 %a0)
  %v1 = extractvalue { i1, i1 } %v0, 1
  ret i1 %v1
}

declare { i1, i1 } @llvm.ssub.with.overflow.i1(i1, i1)
