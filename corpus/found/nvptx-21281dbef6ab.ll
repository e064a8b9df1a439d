; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] llvm.vp.nearbyint.v2f64: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define <2 x double> @f(<2 x double> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x double> @llvm.vp.nearbyint.v2f64(<2 x double> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x double> %v0
}

declare <2 x double> @llvm.vp.nearbyint.v2f64(<2 x double>, <2 x i1>, i32)
