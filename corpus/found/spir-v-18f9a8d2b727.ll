; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.copysign.v6f16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FCOPYSIGN
define <6 x half> @f(<6 x half> %a0, <6 x half> %a1) {
  %v0 = call <6 x half> @llvm.copysign.v6f16(<6 x half> %a0, <6 x half> %a1)
  ret <6 x half> %v0
}

declare <6 x half> @llvm.copysign.v6f16(<6 x half>, <6 x half>)
