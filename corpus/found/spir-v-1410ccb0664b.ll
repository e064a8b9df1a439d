; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize ptrtoint <2 x ptr addrspace(3)> to <2 x i64> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_PTRTOINT
define <2 x i64> @f(<2 x ptr addrspace(3)> %a0) {
  %v0 = ptrtoint <2 x ptr addrspace(3)> %a0 to <2 x i64>
  ret <2 x i64> %v0
}
