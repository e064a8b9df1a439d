; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select shl <1 x i32> (bug)
; EXPECT 22: cannot-select: cannot select: G_SHL
define <1 x i32> @f(<1 x i32> %a0, <1 x i32> %a1) {
  %v0 = shl <1 x i32> %a0, %a1
  ret <1 x i32> %v0
}
