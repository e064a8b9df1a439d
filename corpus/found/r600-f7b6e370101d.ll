; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select fshr from llvm.r600.kill + sitofp (bug)
; EXPECT 22: cannot-select: Cannot select: fshr
; EXPECT 19: cannot-select: Cannot select: fshr
define amdgpu_kernel void @f(i64 %a0) {
  %v0 = sitofp i64 %a0 to float
  call void @llvm.r600.kill(float %v0)
  ret void
}

declare void @llvm.r600.kill(float)
