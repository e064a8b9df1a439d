; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] Cannot select llvm.experimental.vector.compress.v3i8 (bug)
; EXPECT 22: cannot-select: Cannot select: and
; EXPECT 19: cannot-select: Cannot select: and
define amdgpu_kernel void @f(<3 x i8> %a0, <3 x i1> %a1, <3 x i8> %a2, ptr addrspace(1) %a3) {
  %v0 = call <3 x i8> @llvm.experimental.vector.compress.v3i8(<3 x i8> %a0, <3 x i1> %a1, <3 x i8> %a2)
  store <3 x i8> %v0, ptr addrspace(1) %a3
  ret void
}

declare <3 x i8> @llvm.experimental.vector.compress.v3i8(<3 x i8>, <3 x i1>, <3 x i8>)
