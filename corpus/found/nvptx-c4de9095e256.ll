; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] llvm.experimental.vector.extract.last.active.v2i1: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define i1 @f(<2 x i1> %a0, <2 x i1> %a1, i1 %a2) {
  %v0 = call i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1> %a0, <2 x i1> %a1, i1 %a2)
  ret i1 %v0
}

declare i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1>, <2 x i1>, i1)
