; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize inttoptr <2 x i32> to <2 x ptr addrspace(3)> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_INTTOPTR
define <2 x ptr addrspace(3)> @f(<2 x i32> %a0) {
  %v0 = inttoptr <2 x i32> %a0 to <2 x ptr addrspace(3)>
  ret <2 x ptr addrspace(3)> %v0
}
