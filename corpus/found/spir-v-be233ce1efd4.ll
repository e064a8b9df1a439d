; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.experimental.vector.compress.v2i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_VECTOR_COMPRESS
define <2 x i32> @f(<2 x i32> %a0, <2 x i1> %a1, <2 x i32> %a2) {
  %v0 = call <2 x i32> @llvm.experimental.vector.compress.v2i32(<2 x i32> %a0, <2 x i1> %a1, <2 x i32> %a2)
  ret <2 x i32> %v0
}

declare <2 x i32> @llvm.experimental.vector.compress.v2i32(<2 x i32>, <2 x i1>, <2 x i32>)
