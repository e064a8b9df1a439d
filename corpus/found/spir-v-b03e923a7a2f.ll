; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] insertvalue + llvm.uadd.with.overflow: unable to translate instruction (bug)
; EXPECT 22: fatal: Broken function found, compilation aborted!
define void @f(i8 %a0, i8 %a1) {
  %v0 = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a1, i8 %a1)
  %v1 = insertvalue { i8, i1 } %v0, i8 %a0, 0
  ret void
}

declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
