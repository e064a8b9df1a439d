; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize icmp i128 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ICMP
define i1 @f(i128 %a0, i128 %a1) {
  %v0 = icmp sge i128 %a0, %a1
  ret i1 %v0
}
