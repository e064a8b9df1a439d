; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_ICMP from icmp + select (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ICMP
define <2 x i1> @f(<2 x i2> %a0, i1 %a1) {
  %v0 = select i1 %a1, <2 x i2> %a0, <2 x i2> %a0
  %v1 = icmp sle <2 x i2> %v0, %a0
  ret <2 x i1> %v1
}
