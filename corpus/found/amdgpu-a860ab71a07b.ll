; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.smul.fix.sat.i16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SMULFIXSAT
; EXPECT 19: legalize: unable to legalize instruction: G_SMULFIXSAT
define i16 @f(i16 %a0, i16 %a1) {
  %v0 = call i16 @llvm.smul.fix.sat.i16(i16 %a0, i16 %a1, i32 3)
  ret i16 %v0
}

declare i16 @llvm.smul.fix.sat.i16(i16, i16, i32 immarg)
