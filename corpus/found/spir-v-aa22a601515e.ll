; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize atomicrmw nand i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_ATOMICRMW_NAND
define i64 @f(ptr addrspace(3) %a0, i64 %a1) {
  %v0 = atomicrmw nand ptr addrspace(3) %a0, i64 %a1 seq_cst
  ret i64 %v0
}
