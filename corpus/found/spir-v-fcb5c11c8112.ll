; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot select add <1 x i7> (bug)
; EXPECT 22: cannot-select: cannot select: G_ADD
define void @f(<1 x i7> %a0, ptr addrspace(1) %a1) {
  %v0 = add <1 x i7> %a0, %a0
  store <1 x i7> %v0, ptr addrspace(1) %a1
  ret void
}
