define double @the_users_seed(double %a, double %b, i64 %c, i64 %d) {
  %less = icmp ult i64 %c, %d
  %quotient = fdiv double %a, %b
  %root = call double @llvm.sqrt.f64(double %quotient)
  %result = select i1 %less, double %root, double %b
  ret double %result
}

declare double @llvm.sqrt.f64(double)
