; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_FPTOSI from fptosi + insertelement (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOSI
define void @f(<5 x double> %a0, i64 %a1, i32 %a2) {
  %v0 = fptosi <5 x double> %a0 to <5 x i64>
  %v1 = insertelement <5 x i64> %v0, i64 %a1, i32 %a2
  ret void
}
