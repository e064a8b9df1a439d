; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 < %s
define double @dead(double %x) {
  %a = call double @llvm.tan.f64(double %x)
  %b = call double @llvm.log.f64(double %a)
  %live = call double @llvm.sin.f64(double %x)
  %unused = call double @llvm.sin.f64(double %live)
  ret double %live
}

define double @folded(double %x) {
  %kept = call double @llvm.exp.f64(double %x)
  %never = call double @llvm.cos.f64(double %x)
  %chosen = select i1 true, double %kept, double %never
  ret double %chosen
}

define float @chain(double %x) {
  %inner = call double @llvm.log2.f64(double %x)
  %narrow = fptrunc double %inner to float
  %outer = call float @llvm.exp.f32(float %narrow)
  ret float %outer
}
