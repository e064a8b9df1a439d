; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vp.fptrunc.v5f32.v5f64 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTRUNC
define <5 x float> @f(<5 x double> %a0, <5 x i1> %a1, i32 %a2) {
  %v0 = call <5 x float> @llvm.vp.fptrunc.v5f32.v5f64(<5 x double> %a0, <5 x i1> %a1, i32 %a2)
  ret <5 x float> %v0
}

declare <5 x float> @llvm.vp.fptrunc.v5f32.v5f64(<5 x double>, <5 x i1>, i32)
