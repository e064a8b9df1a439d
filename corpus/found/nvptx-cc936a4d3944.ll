; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Cannot select llvm.experimental.constrained.minimum.f64 (bug)
; EXPECT 22: cannot-select: Cannot select: fminimum
define void @f(double %a0, double %a1) strictfp {
  %v0 = call double @llvm.experimental.constrained.minimum.f64(double %a0, double %a1, metadata !"fpexcept.strict") strictfp
  ret void
}

declare double @llvm.experimental.constrained.minimum.f64(double, double, metadata)
