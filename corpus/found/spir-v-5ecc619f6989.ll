; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select G_AND from trunc + zext (bug)
; EXPECT 22: cannot-select: cannot select: G_AND
define <2 x i64> @f(<2 x i32> %a0) {
  %v0 = trunc <2 x i32> %a0 to <2 x i16>
  %v1 = zext <2 x i16> %v0 to <2 x i64>
  ret <2 x i64> %v1
}
