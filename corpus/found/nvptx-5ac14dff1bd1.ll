; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vp.cttz.elts.i32.v2i1: Do not know how to scalarize this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define i32 @f(<2 x i1> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call i32 @llvm.vp.cttz.elts.i32.v2i1(<2 x i1> %a0, i1 false, <2 x i1> %a1, i32 %a2)
  ret i32 %v0
}

declare i32 @llvm.vp.cttz.elts.i32.v2i1(<2 x i1>, i1 immarg, <2 x i1>, i32)
