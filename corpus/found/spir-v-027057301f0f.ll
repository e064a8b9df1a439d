; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select fneg <1 x float> (bug)
; EXPECT 22: cannot-select: cannot select: G_FNEG
define <1 x float> @f(<1 x float> %a0) {
  %v0 = fneg <1 x float> %a0
  ret <1 x float> %v0
}
