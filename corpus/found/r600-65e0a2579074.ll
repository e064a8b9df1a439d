; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select bf16_to_fp from bitcast + br + store (bug)
; EXPECT 22: cannot-select: Cannot select: bf16_to_fp
; EXPECT 19: cannot-select: Cannot select: bf16_to_fp
define amdgpu_kernel void @f(ptr addrspace(1) %a0, float %a1) {
bb0:
  %v0 = bitcast float %a1 to <2 x bfloat>
  br label %bb1

bb1:
  store <2 x bfloat> %v0, ptr addrspace(1) %a0
  ret void
}
