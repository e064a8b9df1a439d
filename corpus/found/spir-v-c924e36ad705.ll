; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vp.cttz.v2i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_CTTZ
define <2 x i1> @f(<2 x i1> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i1> @llvm.vp.cttz.v2i1(<2 x i1> %a0, i1 false, <2 x i1> %a1, i32 %a2)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.vp.cttz.v2i1(<2 x i1>, i1 immarg, <2 x i1>, i32)
