; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vp.inttoptr.v2p0.v2i16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_IMPLICIT_DEF
define <2 x ptr> @f(i32 %a0, <2 x i1> %a1) {
  %v0 = call <2 x ptr> @llvm.vp.inttoptr.v2p0.v2i16(<2 x i16> <i16 29848, i16 29848>, <2 x i1> %a1, i32 %a0)
  ret <2 x ptr> %v0
}

declare <2 x ptr> @llvm.vp.inttoptr.v2p0.v2i16(<2 x i16>, <2 x i1>, i32)
