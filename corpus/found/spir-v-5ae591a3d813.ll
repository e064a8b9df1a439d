; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw usub_sat i16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_USUB_SAT
define void @f(ptr %a0, i16 %a1) {
  %v0 = atomicrmw usub_sat ptr %a0, i16 %a1 monotonic
  ret void
}
