; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] llvm.clmul.i16: unable to map instruction (bug)
; EXPECT 22: fatal: unable to map instruction: intrinsic %llvm.clmul
; EXPECT 19: out-of-memory: IRTranslator || signal: IRTranslator
define i16 @f(i16 %a0, i16 %a1) {
  %v0 = call i16 @llvm.clmul.i16(i16 %a0, i16 %a1)
  ret i16 %v0
}

declare i16 @llvm.clmul.i16(i16, i16)
