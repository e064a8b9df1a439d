; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] Cannot select llvm.experimental.constrained.maximum.f64 (bug)
; EXPECT 22: cannot-select: Cannot select: fmaximum
define double @f(double %a0, double %a1) strictfp {
  %v0 = call double @llvm.experimental.constrained.maximum.f64(double %a0, double %a1, metadata !"fpexcept.ignore") strictfp
  ret double %v0
}

declare double @llvm.experimental.constrained.maximum.f64(double, double, metadata)
