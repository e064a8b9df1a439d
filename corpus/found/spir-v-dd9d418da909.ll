; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] insertvalue + llvm.umul.with.overflow: unable to translate instruction (bug)
; EXPECT 22: fatal: Broken function found, compilation aborted!
define void @f(i16 %a0, i16 %a1) {
  %v0 = call { i16, i1 } @llvm.umul.with.overflow.i16(i16 %a0, i16 %a0)
  %v1 = insertvalue { i16, i1 } %v0, i16 %a1, 0
  ret void
}

declare { i16, i1 } @llvm.umul.with.overflow.i16(i16, i16)
