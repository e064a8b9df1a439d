; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'SPIRV pre legalizer' on br + phi + select (bug)
; EXPECT 22: fatal: Broken function found, compilation aborted!
define [1 x float] @f(i1 %a0, i1 %a1, [1 x float] %a2, [1 x float] %a3) {
bb0:
  br i1 %a0, label %bb2, label %bb1

bb1:
  br label %bb3

bb2:
  br label %bb3

bb3:
  %v0 = phi [1 x float] [ %a2, %bb1 ], [ %a3, %bb2 ]
  %v1 = select i1 %a1, [1 x float] %v0, [1 x float] %v0
  ret [1 x float] %v1
}
