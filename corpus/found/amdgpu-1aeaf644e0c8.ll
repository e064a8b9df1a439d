; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.udiv.fix.sat.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UDIVFIXSAT
; EXPECT 19: legalize: unable to legalize instruction: G_UDIVFIXSAT
define i1 @f(i1 %a0, i1 %a1) {
  %v0 = call i1 @llvm.udiv.fix.sat.i1(i1 %a0, i1 %a1, i32 0)
  ret i1 %v0
}

declare i1 @llvm.udiv.fix.sat.i1(i1, i1, i32 immarg)
