; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'SPIRV emit intrinsics' on select [2 x i16] (bug)
; EXPECT 22: signal: SPIRV emit intrinsics
define void @f(i1 %a0, ptr addrspace(1) %a1, [2 x i16] %a2) {
  %v0 = select i1 %a0, [2 x i16] %a2, [2 x i16] %a2
  store [2 x i16] %v0, ptr addrspace(1) %a1
  ret void
}
