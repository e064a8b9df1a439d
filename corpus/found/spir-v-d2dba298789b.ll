; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw fmaximum float (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_FMAXIMUM
define void @f(ptr %a0, float %a1) {
  %v0 = atomicrmw fmaximum ptr %a0, float %a1 monotonic
  ret void
}
