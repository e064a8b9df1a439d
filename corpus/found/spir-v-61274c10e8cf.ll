; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vp.ptrtoint.v2i8.v2p0 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_PTRTOINT
define <2 x i8> @f(<2 x ptr> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call <2 x i8> @llvm.vp.ptrtoint.v2i8.v2p0(<2 x ptr> %a0, <2 x i1> %a1, i32 %a2)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.vp.ptrtoint.v2i8.v2p0(<2 x ptr>, <2 x i1>, i32)
