; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.umul.fix.i8 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UMULFIX
; EXPECT 19: legalize: unable to legalize instruction: G_UMULFIX
define i8 @f(i8 %a0, i8 %a1) {
  %v0 = call i8 @llvm.umul.fix.i8(i8 %a0, i8 %a1, i32 1)
  ret i8 %v0
}

declare i8 @llvm.umul.fix.i8(i8, i8, i32 immarg)
