; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vector.insert.v2f32.v2f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_INSERT_SUBVECTOR
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = call <2 x float> @llvm.vector.insert.v2f32.v2f32(<2 x float> %a0, <2 x float> %a1, i64 0)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.vector.insert.v2f32.v2f32(<2 x float>, <2 x float>, i64 immarg)
