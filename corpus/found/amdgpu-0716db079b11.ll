; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] llvm.vector.reverse.v2i16: unable to map instruction (bug)
; EXPECT 22: fatal: unable to map instruction: intrinsic %llvm.vector.reverse
; EXPECT 19: fatal: unable to map instruction: intrinsic %llvm.vector.reverse
define <2 x i16> @f(<2 x i16> %a0) {
  %v0 = call <2 x i16> @llvm.vector.reverse.v2i16(<2 x i16> %a0)
  ret <2 x i16> %v0
}

declare <2 x i16> @llvm.vector.reverse.v2i16(<2 x i16>)
