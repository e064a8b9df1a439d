; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] Cannot select llvm.r600.ddy (bug)
; EXPECT 22: cannot-select: Cannot select: intrinsic %llvm.r600.ddy
; EXPECT 19: cannot-select: Cannot select: intrinsic %llvm.r600.ddy
define amdgpu_kernel void @f(<4 x float> %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9, ptr addrspace(1) %a10) {
  %v0 = call <4 x float> @llvm.r600.ddy(<4 x float> %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9)
  store <4 x float> %v0, ptr addrspace(1) %a10
  ret void
}

declare <4 x float> @llvm.r600.ddy(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
