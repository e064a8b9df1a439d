; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] Cannot select llvm.smul.fix.v2i16 (bug)
; EXPECT 22: cannot-select: Cannot select: smul_lohi
; EXPECT 19: cannot-select: Cannot select: smul_lohi
define <2 x i16> @f(<2 x i16> %a0, <2 x i16> %a1) {
  %v0 = call <2 x i16> @llvm.smul.fix.v2i16(<2 x i16> %a0, <2 x i16> %a1, i32 1)
  ret <2 x i16> %v0
}

declare <2 x i16> @llvm.smul.fix.v2i16(<2 x i16>, <2 x i16>, i32 immarg)
