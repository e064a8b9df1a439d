; NVPTX has no libm to call.
define double @power(double %x, double %y) {
  %r = call double @llvm.pow.f64(double %x, double %y)
  ret double %r
}

declare double @llvm.pow.f64(double, double)
