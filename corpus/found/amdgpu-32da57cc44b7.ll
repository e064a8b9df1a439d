; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot select G_TRUNC from br + select + store (bug)
; EXPECT 22: cannot-select: cannot select: G_TRUNC
; EXPECT 19: ok
define void @f(i1 %a0, ptr addrspace(1) %a1, i1 %a2) {
bb0:
  br i1 %a0, label %bb2, label %bb1

bb1:
  %v0 = select i1 %a0, i1 true, i1 %a2
  store i1 %v0, ptr addrspace(1) %a1
  ret void

bb2:
  ret void
}
