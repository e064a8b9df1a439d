; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select addrspacecast ptr to ptr addrspace(2) (bug)
; EXPECT 22: cannot-select: cannot select: G_ADDRSPACE_CAST
define ptr addrspace(2) @f(ptr %a0) {
  %v0 = addrspacecast ptr %a0 to ptr addrspace(2)
  ret ptr addrspace(2) %v0
}
