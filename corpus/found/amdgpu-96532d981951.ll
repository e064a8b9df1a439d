; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.ucmp.i32.i8 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UCMP
; EXPECT 19: legalize: unable to legalize instruction: G_UCMP
define i32 @f(i8 %a0, i8 %a1) {
  %v0 = call i32 @llvm.ucmp.i32.i8(i8 %a0, i8 %a1)
  ret i32 %v0
}

declare i32 @llvm.ucmp.i32.i8(i8, i8)
