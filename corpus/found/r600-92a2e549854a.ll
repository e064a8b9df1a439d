; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] SIGSEGV in 'Unnamed pass: implement Pass::getPassName()' on llvm.r600.read.tidig.y + sext + store (bug)
; EXPECT 22: signal: Unnamed pass: implement Pass::getPassName()
; EXPECT 19: cannot-select: Cannot select: BUILD_VECTOR
define amdgpu_kernel void @f(ptr addrspace(1) %a0) {
  %v0 = call i32 @llvm.r600.read.tidig.y()
  %v1 = sext i32 %v0 to i64
  store i64 %v1, ptr addrspace(1) %a0
  ret void
}

declare i32 @llvm.r600.read.tidig.y()
