; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vector.extract.v2f32.v2f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_EXTRACT_SUBVECTOR
define <2 x float> @f(<2 x float> %a0) {
  %v0 = call <2 x float> @llvm.vector.extract.v2f32.v2f32(<2 x float> %a0, i64 0)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vector.extract.v2f32.v2f32(<2 x float>, i64 immarg)
