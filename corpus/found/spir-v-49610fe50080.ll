; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot select fmul <1 x float> (bug)
; EXPECT 22: cannot-select: cannot select: G_FMUL
define <1 x float> @f(<1 x float> %a0) {
  %v0 = fmul <1 x float> %a0, %a0
  ret <1 x float> %v0
}
