; RUN: llc -mtriple=amdgcn < %s
; A constant base does not save a double-precision power.
define double @two_to_the(double %x) {
  %power = call double @llvm.pow.f64(double 2.0, double %x)
  ret double %power
}

declare double @llvm.pow.f64(double, double)
