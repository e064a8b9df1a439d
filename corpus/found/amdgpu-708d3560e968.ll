; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.scmp.i32.i1 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SCMP
; EXPECT 19: legalize: unable to legalize instruction: G_SCMP
define i32 @f(i1 %a0, i1 %a1) {
  %v0 = call i32 @llvm.scmp.i32.i1(i1 %a0, i1 %a1)
  ret i32 %v0
}

declare i32 @llvm.scmp.i32.i1(i1, i1)
