; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] llvm.experimental.vector.extract.last.active.v2i16: Do not know how to split this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define i16 @f(<2 x i16> %a0, <2 x i1> %a1, i16 %a2) {
  %v0 = call i16 @llvm.experimental.vector.extract.last.active.v2i16(<2 x i16> %a0, <2 x i1> %a1, i16 %a2)
  ret i16 %v0
}

declare i16 @llvm.experimental.vector.extract.last.active.v2i16(<2 x i16>, <2 x i1>, i16)
