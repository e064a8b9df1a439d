; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] Cannot select AMDGPUISD::SBUFFER_LOAD from llvm.amdgcn.s.buffer.load + store (bug)
; EXPECT 22: cannot-select: Cannot select: AMDGPUISD::SBUFFER_LOAD
; EXPECT 19: cannot-select: Cannot select: SBUFFER_LOAD
define amdgpu_kernel void @f(ptr addrspace(1) %a0, <4 x i32> %a1, i32 %a2) {
  %v0 = call i64 @llvm.amdgcn.s.buffer.load.i64(<4 x i32> %a1, i32 %a2, i32 0)
  store i64 %v0, ptr addrspace(1) %a0
  ret void
}

declare i64 @llvm.amdgcn.s.buffer.load.i64(<4 x i32>, i32, i32 immarg)
