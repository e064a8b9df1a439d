; RUN: llc -mtriple=amdgcn < %s
; A constant base does not save a double-precision power.
; EXPECT 22: cannot-select: Cannot select: fpow
; EXPECT 19: cannot-select: Cannot select: fpow
; EXPECT 16: cannot-select: Cannot select: fpow
; EXPECT 15: cannot-select: Cannot select: fpow
define double @two_to_the(double %x) {
  %power = call double @llvm.pow.f64(double 2.0, double %x)
  ret double %power
}

declare double @llvm.pow.f64(double, double)
