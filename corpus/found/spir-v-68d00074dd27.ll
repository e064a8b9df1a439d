; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.fptosi.sat.i1.f32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOSI_SAT
define void @f(float %a0) {
  %v0 = call i1 @llvm.fptosi.sat.i1.f32(float %a0)
  ret void
}

declare i1 @llvm.fptosi.sat.i1.f32(float)
