; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select mul <1 x i32> (bug)
; EXPECT 22: cannot-select: cannot select: G_MUL
define <1 x i32> @f(<1 x i32> %a0, <1 x i32> %a1) {
  %v0 = mul <1 x i32> %a0, %a1
  ret <1 x i32> %v0
}
