; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot select llvm.reset.fpenv (bug)
; EXPECT 22: cannot-select: cannot select: G_RESET_FPENV
; EXPECT 19: cannot-select: cannot select: G_RESET_FPENV
define void @f() {
  call void @llvm.reset.fpenv()
  ret void
}

declare void @llvm.reset.fpenv()
