; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select llvm.vscale.i32 (bug)
; EXPECT 22: cannot-select: Cannot select: vscale
; EXPECT 19: cannot-select: Cannot select: vscale
define amdgpu_kernel void @f(ptr addrspace(1) %a0) {
  %v0 = call i32 @llvm.vscale.i32()
  store i32 %v0, ptr addrspace(1) %a0
  ret void
}

declare i32 @llvm.vscale.i32()
