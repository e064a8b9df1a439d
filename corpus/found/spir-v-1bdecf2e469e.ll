; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize fptrunc <1 x float> to <1 x half> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTRUNC
define <1 x half> @f(<1 x float> %a0) {
  %v0 = fptrunc <1 x float> %a0 to <1 x half>
  ret <1 x half> %v0
}
