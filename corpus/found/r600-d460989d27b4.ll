; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select llvm.vector.deinterleave8.v16i32 (bug)
; EXPECT 22: cannot-select: Cannot select: vector_deinterleave
; EXPECT 19: diagnostic: unsupported call to function
define amdgpu_kernel void @f(<16 x i32> %a0, ptr addrspace(1) %a1) {
  %v0 = call { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave8.v16i32(<16 x i32> %a0)
  store { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } %v0, ptr addrspace(1) %a1
  ret void
}

declare { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave8.v16i32(<16 x i32>)
