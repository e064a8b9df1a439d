; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_FSINCOS from extractvalue + llvm.sincos (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FSINCOS
define float @f(float %a0) {
  %v0 = call { float, float } @llvm.sincos.f32(float %a0)
  %v1 = extractvalue { float, float } %v0, 1
  ret float %v1
}

declare { float, float } @llvm.sincos.f32(float)
