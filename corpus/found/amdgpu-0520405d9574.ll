; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] Cannot select llvm.sdiv.fix.sat.i1 (bug)
; EXPECT 22: cannot-select: Cannot select: sdivrem
; EXPECT 19: cannot-select: Cannot select: sdivrem
define i1 @f(i1 %a0, i1 %a1) {
  %v0 = call i1 @llvm.sdiv.fix.sat.i1(i1 %a0, i1 %a1, i32 0)
  ret i1 %v0
}

declare i1 @llvm.sdiv.fix.sat.i1(i1, i1, i32 immarg)
