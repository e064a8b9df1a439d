; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select llvm.vector.interleave8.v16i32 (bug)
; EXPECT 22: cannot-select: Cannot select: vector_interleave
; EXPECT 19: diagnostic: unsupported call to function
define amdgpu_kernel void @f(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5, <2 x i32> %a6, <2 x i32> %a7, ptr addrspace(1) %a8) {
  %v0 = call <16 x i32> @llvm.vector.interleave8.v16i32(<2 x i32> %a0, <2 x i32> %a1, <2 x i32> %a2, <2 x i32> %a3, <2 x i32> %a4, <2 x i32> %a5, <2 x i32> %a6, <2 x i32> %a7)
  store <16 x i32> %v0, ptr addrspace(1) %a8
  ret void
}

declare <16 x i32> @llvm.vector.interleave8.v16i32(<2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>)
