; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select GlobalAddress from atomicrmw sub + getelementptr (bug)
; EXPECT 22: cannot-select: Cannot select: GlobalAddress
; EXPECT 19: cannot-select: Cannot select: GlobalAddress
@outside1 = external addrspace(1) global [256 x i32], align 16

define amdgpu_kernel void @f(i8 %a0, i32 %a1) {
  %v0 = getelementptr i32, ptr addrspace(1) @outside1, i32 %a1
  %v1 = atomicrmw sub ptr addrspace(1) %v0, i8 %a0 monotonic
  ret void
}
