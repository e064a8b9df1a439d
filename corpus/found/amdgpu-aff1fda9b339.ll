; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.get.fpmode.i64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_GET_FPMODE
; EXPECT 19: legalize: unable to legalize instruction: G_GET_FPMODE
define void @f() {
  %v0 = call i64 @llvm.get.fpmode.i64()
  ret void
}

declare i64 @llvm.get.fpmode.i64()
