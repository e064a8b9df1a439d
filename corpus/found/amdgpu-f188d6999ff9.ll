; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.vp.load.ff.v2i8.p0: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define { <2 x i8>, i32 } @f(ptr %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call { <2 x i8>, i32 } @llvm.vp.load.ff.v2i8.p0(ptr %a0, <2 x i1> %a1, i32 %a2)
  ret { <2 x i8>, i32 } %v0
}

declare { <2 x i8>, i32 } @llvm.vp.load.ff.v2i8.p0(ptr, <2 x i1>, i32)
