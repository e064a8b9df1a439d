; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select and <1 x i32> (bug)
; EXPECT 22: cannot-select: cannot select: G_AND
define <1 x i32> @f(<1 x i32> %a0, <1 x i32> %a1) {
  %v0 = and <1 x i32> %a0, %a1
  ret <1 x i32> %v0
}
