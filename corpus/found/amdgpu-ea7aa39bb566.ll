; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.smul.fix.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SMULFIX
; EXPECT 19: legalize: unable to legalize instruction: G_SMULFIX
define i1 @f(i1 %a0, i1 %a1) {
  %v0 = call i1 @llvm.smul.fix.i1(i1 %a0, i1 %a1, i32 0)
  ret i1 %v0
}

declare i1 @llvm.smul.fix.i1(i1, i1, i32 immarg)
