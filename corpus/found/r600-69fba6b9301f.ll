; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] Cannot select getelementptr ptr addrspace(1) (bug)
; EXPECT 22: cannot-select: Cannot select: GlobalAddress
; EXPECT 19: cannot-select: Cannot select: GlobalAddress
@table1 = internal addrspace(1) global [256 x i32] zeroinitializer, align 16

define amdgpu_kernel void @f(i32 %a0) {
  %v0 = getelementptr i32, ptr addrspace(1) @table1, i32 %a0
  store ptr addrspace(1) %v0, ptr addrspace(1) %v0
  ret void
}
