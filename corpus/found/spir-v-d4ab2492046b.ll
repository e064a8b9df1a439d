; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_CONCAT_VECTORS from and + xor (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_CONCAT_VECTORS
define <32 x i64> @f(<32 x i64> %a0) {
  %v0 = and <32 x i64> %a0, %a0
  %v1 = xor <32 x i64> %v0, %v0
  ret <32 x i64> %v1
}
