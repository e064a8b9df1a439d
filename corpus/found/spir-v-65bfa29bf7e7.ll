; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot select G_MUL from extractelement + mul (bug)
; EXPECT 22: cannot-select: cannot select: G_MUL
define i1 @f(<1 x i1> %a0, i32 %a1, i1 %a2) {
  %v0 = extractelement <1 x i1> %a0, i32 %a1
  %v1 = mul i1 %a2, %v0
  ret i1 %v1
}
