; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize fptoui half to i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOUI
define i1 @f(half %a0) {
  %v0 = fptoui half %a0 to i1
  ret i1 %v0
}
