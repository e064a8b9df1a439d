; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize fcmp <1 x float> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FCMP
define <1 x i1> @f(<1 x float> %a0) {
  %v0 = fcmp oge <1 x float> %a0, %a0
  ret <1 x i1> %v0
}
