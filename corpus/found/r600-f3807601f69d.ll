; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.fptrunc.round.f16.f32: Do not know how to promote this operator's result (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(float %a0, ptr addrspace(1) %a1) {
  %v0 = call half @llvm.fptrunc.round.f16.f32(float %a0, metadata !"round.tonearest")
  store half %v0, ptr addrspace(1) %a1
  ret void
}

declare half @llvm.fptrunc.round.f16.f32(float, metadata)
