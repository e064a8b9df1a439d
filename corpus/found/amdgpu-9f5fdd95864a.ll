; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot select G_AMDGPU_SMED3 from call + fcmp + fptrunc + store (bug)
; EXPECT 22: cannot-select: cannot select: G_AMDGPU_SMED3
; EXPECT 19: cannot-select: cannot select: G_AMDGPU_SMED3
define void @f(ptr addrspace(1) %a0, double %a1, float %a2) {
  %v0 = fptrunc double %a1 to half
  %v1 = call double @outside.5a1734c4(float %a2, double 0x3FE0000000000000)
  %v2 = fcmp une half %v0, %v0
  store i1 %v2, ptr addrspace(1) %a0
  ret void
}

declare double @outside.5a1734c4(float, double)
