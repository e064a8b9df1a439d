; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.prefetch.p3 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_PREFETCH
define void @f(ptr addrspace(3) %a0) {
  call void @llvm.prefetch.p3(ptr addrspace(3) %a0, i32 1, i32 0, i32 0)
  ret void
}

declare void @llvm.prefetch.p3(ptr addrspace(3), i32 immarg, i32 immarg, i32 immarg)
