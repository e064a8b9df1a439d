; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select BUILD_VECTOR from llvm.r600.read.tgid.y + store + zext (bug)
; EXPECT 22: cannot-select: Cannot select: BUILD_VECTOR
; EXPECT 19: cannot-select: Cannot select: BUILD_VECTOR
define amdgpu_kernel void @f(ptr addrspace(1) %a0) {
  %v0 = call i32 @llvm.r600.read.tgid.y()
  %v1 = zext i32 %v0 to i64
  store i64 %v1, ptr addrspace(1) %a0
  ret void
}

declare i32 @llvm.r600.read.tgid.y()
