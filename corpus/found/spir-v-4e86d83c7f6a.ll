; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw udec_wrap i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_UDEC_WRAP
define void @f(ptr addrspace(1) %a0, i64 %a1) {
  %v0 = atomicrmw udec_wrap ptr addrspace(1) %a0, i64 %a1 monotonic
  ret void
}
