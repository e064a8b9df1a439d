; RUN: llc -mtriple=nvptx < %s
; An LLVM of 2016 could not select this. It must go on compiling.
define float @with_sign_of(float %magnitude, float %sign) {
  %signed = call float @llvm.copysign.f32(float %magnitude, float %sign)
  ret float %signed
}

declare float @llvm.copysign.f32(float, float)
