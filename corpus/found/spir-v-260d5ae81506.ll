; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw fminimum float (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_FMINIMUM
define void @f(ptr %a0, float %a1) {
  %v0 = atomicrmw fminimum ptr %a0, float %a1 monotonic
  ret void
}
