; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.set.rounding (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SET_ROUNDING
define void @f(i32 %a0) {
  call void @llvm.set.rounding(i32 %a0)
  ret void
}

declare void @llvm.set.rounding(i32)
