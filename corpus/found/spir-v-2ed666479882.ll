; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw uinc_wrap i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_UINC_WRAP
define void @f(ptr addrspace(3) %a0, i64 %a1) {
  %v0 = atomicrmw uinc_wrap ptr addrspace(3) %a0, i64 %a1 monotonic
  ret void
}
