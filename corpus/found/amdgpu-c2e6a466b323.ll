; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.experimental.vp.splice.v2i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UNMERGE_VALUES
define <2 x i1> @f(<2 x i1> %a0, <2 x i1> %a1, <2 x i1> %a2, i32 %a3, i32 %a4) {
  %v0 = call <2 x i1> @llvm.experimental.vp.splice.v2i1(<2 x i1> %a0, <2 x i1> %a1, i32 0, <2 x i1> %a2, i32 %a3, i32 %a4)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.experimental.vp.splice.v2i1(<2 x i1>, <2 x i1>, i32 immarg, <2 x i1>, i32, i32)
