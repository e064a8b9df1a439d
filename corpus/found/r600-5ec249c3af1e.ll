; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select llvm.canonicalize.f32 (bug)
; EXPECT 22: cannot-select: Cannot select: fcanonicalize
; EXPECT 19: cannot-select: Cannot select: fcanonicalize
define amdgpu_kernel void @f(float %a0, ptr addrspace(1) %a1) {
  %v0 = call float @llvm.canonicalize.f32(float %a0)
  store float %v0, ptr addrspace(1) %a1
  ret void
}

declare float @llvm.canonicalize.f32(float)
