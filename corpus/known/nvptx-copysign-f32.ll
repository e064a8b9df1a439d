; RUN: llc -mtriple=nvptx < %s
; An LLVM of 2016 could not select this. It must go on compiling.
; EXPECT 22: ok
; EXPECT 19: ok
; EXPECT 16: ok
; EXPECT 15: ok
define float @with_sign_of(float %magnitude, float %sign) {
  %signed = call float @llvm.copysign.f32(float %magnitude, float %sign)
  ret float %signed
}

declare float @llvm.copysign.f32(float, float)
