; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.fptosi.sat.i1.f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOSI_SAT
define i1 @f(float %a0) {
  %v0 = call i1 @llvm.fptosi.sat.i1.f32(float %a0)
  ret i1 %v0
}

declare i1 @llvm.fptosi.sat.i1.f32(float)
