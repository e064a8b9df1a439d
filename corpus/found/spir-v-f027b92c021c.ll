; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.stepvector.v1i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_STEP_VECTOR
define <1 x i64> @f() {
  %v0 = call <1 x i64> @llvm.stepvector.v1i64()
  ret <1 x i64> %v0
}

declare <1 x i64> @llvm.stepvector.v1i64()
