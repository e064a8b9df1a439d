; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select G_SHL from extractelement + shl (bug)
; EXPECT 22: cannot-select: cannot select: G_SHL
define i32 @f(<1 x i32> %a0, i32 %a1, i32 %a2) {
  %v0 = extractelement <1 x i32> %a0, i32 %a2
  %v1 = shl i32 %v0, %a1
  ret i32 %v1
}
