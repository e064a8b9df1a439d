target triple = "nvptx64-nvidia-cuda"

define double @"_ZN51_$LT$wave..Sine$u20$as$u20$wave..Shape$LT$T$GT$$GT$2at17h0123456789abcdefE"(double %x) {
  %y = call double @llvm.sin.f64(double %x)
  ret double %y
}

define double @_RNvNtCs1234_4wave5decay4rate(double %x) {
  %y = call double @llvm.exp.f64(double %x)
  ret double %y
}

declare double @llvm.sin.f64(double)
declare double @llvm.exp.f64(double)
