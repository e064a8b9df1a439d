; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize shufflevector <10 x half> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_BUILD_VECTOR
define void @f(<10 x half> %a0, ptr addrspace(1) %a1) {
  %v0 = shufflevector <10 x half> %a0, <10 x half> %a0, <20 x i32> <i32 0, i32 9, i32 15, i32 8, i32 12, i32 poison, i32 2, i32 0, i32 5, i32 poison, i32 18, i32 15, i32 8, i32 poison, i32 8, i32 0, i32 9, i32 17, i32 poison, i32 12>
  store <20 x half> %v0, ptr addrspace(1) %a1
  ret void
}
