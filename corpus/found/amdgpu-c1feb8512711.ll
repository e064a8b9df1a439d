; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] Cannot legalize llvm.fptoui.sat.i1.f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOUI_SAT
; EXPECT 19: fatal: unable to map instruction: intrinsic %llvm.fptoui.sat
define i1 @f(float %a0) {
  %v0 = call i1 @llvm.fptoui.sat.i1.f32(float %a0)
  ret i1 %v0
}

declare i1 @llvm.fptoui.sat.i1.f32(float)
