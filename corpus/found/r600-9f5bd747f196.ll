; RUN: llc -mtriple=r600 -mcpu=rv770 -O0 < %s
; [R600] Cannot select load from add + br + load (bug)
; EXPECT 22: cannot-select: Cannot select: load
; EXPECT 19: cannot-select: Cannot select: load
define amdgpu_kernel void @f(ptr addrspace(4) %a0, i32 %a1) {
bb0:
  %v0 = load i32, ptr addrspace(4) %a0
  br label %bb1

bb1:
  %v1 = add i32 %v0, %a1
  ret void
}
