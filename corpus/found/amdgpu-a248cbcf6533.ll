; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel < %s
; [AMDGPU][GlobalISel] llvm.vp.load.ff.v2i64.p0: unable to map instruction (bug)
; EXPECT 22: fatal: unable to map instruction: intrinsic %llvm.vp.load.ff
define { <2 x i64>, i32 } @f(ptr %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call { <2 x i64>, i32 } @llvm.vp.load.ff.v2i64.p0(ptr %a0, <2 x i1> %a1, i32 %a2)
  ret { <2 x i64>, i32 } %v0
}

declare { <2 x i64>, i32 } @llvm.vp.load.ff.v2i64.p0(ptr, <2 x i1>, i32)
