; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] Cannot select llvm.sdiv.fix.sat.i16 (bug)
; EXPECT 22: cannot-select: Cannot select: sdivrem
; EXPECT 19: cannot-select: Cannot select: sdivrem
define i16 @f(i16 %a0, i16 %a1) {
  %v0 = call i16 @llvm.sdiv.fix.sat.i16(i16 %a0, i16 %a1, i32 1)
  ret i16 %v0
}

declare i16 @llvm.sdiv.fix.sat.i16(i16, i16, i32 immarg)
