; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw usub_cond i8 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_USUB_COND
define i8 @f(ptr addrspace(1) %a0, i8 %a1) {
  %v0 = atomicrmw usub_cond ptr addrspace(1) %a0, i8 %a1 monotonic
  ret i8 %v0
}
