; RUN: llc -mtriple=r600 -mcpu=rv770 < %s
; [R600] Cannot select store i8 (bug)
; EXPECT 22: cannot-select: Cannot select: AMDGPUISD::STORE_MSKOR
; EXPECT 19: cannot-select: Cannot select: STORE_MSKOR
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i8 %a1) {
  store i8 %a1, ptr addrspace(1) %a0
  ret void
}
