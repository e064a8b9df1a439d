; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.udiv.fix.sat.v3i32: Do not know how to widen the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <3 x i32> @f(<3 x i32> %a0, <3 x i32> %a1) {
  %v0 = call <3 x i32> @llvm.udiv.fix.sat.v3i32(<3 x i32> %a0, <3 x i32> %a1, i32 1)
  ret <3 x i32> %v0
}

declare <3 x i32> @llvm.udiv.fix.sat.v3i32(<3 x i32>, <3 x i32>, i32 immarg)
