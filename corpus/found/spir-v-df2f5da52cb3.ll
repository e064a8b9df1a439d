; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize fptosi half to i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOSI
define i1 @f(half %a0) {
  %v0 = fptosi half %a0 to i1
  ret i1 %v0
}
