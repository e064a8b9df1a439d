; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize shufflevector <2 x i32> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SHUFFLE_VECTOR
define <2 x ptr addrspace(1)> @f(<2 x ptr addrspace(1)> %a0, <2 x ptr addrspace(1)> %a1) {
  %v0 = shufflevector <2 x ptr addrspace(1)> %a0, <2 x ptr addrspace(1)> %a1, <2 x i32> <i32 1, i32 0>
  ret <2 x ptr addrspace(1)> %v0
}
