declare void @show(T)

define void @cases() {
  %1 = call T @llvm.pow(T 3.0, T 2.0)
  call void @show(T %1) ; CHECK: 9.000000e+00
  %2 = call T @llvm.pow(T -7.0, T 7.0)
  call void @show(T %2) ; CHECK-NEXT: -8.235430e+05
  %3 = call T @llvm.pow(T 6561.0, T 0.25)
  call void @show(T %3) ; CHECK-NEXT: 9.000000e+00
  %4 = call T @llvm.pow(T 0.25, T -1.5)
  call void @show(T %4) ; CHECK-NEXT: 8.000000e+00
  %5 = call T @llvm.powi(T -10.0, i32 9)
  call void @show(T %5) ; CHECK-NEXT: -1.000000e+09
  %6 = call T @llvm.powi(T -1.0, i32 2147483647)
  call void @show(T %6) ; CHECK-NEXT: -1.000000e+00
  %7 = call T @llvm.powi(T 2.0, i16 -3)
  call void @show(T %7) ; CHECK-NEXT: 1.250000e-01
  %8 = call T @llvm.exp(T 0.0)
  call void @show(T %8) ; CHECK-NEXT: 1.000000e+00
  %9 = call T @llvm.exp2(T 20.0)
  call void @show(T %9) ; CHECK-NEXT: 0x4130000000000000
  %10 = call T @llvm.exp2(T -149.0)
  call void @show(T %10) ; CHECK-NEXT: 0x36A0000000000000
  %11 = call T @llvm.exp10(T 10.0)
  call void @show(T %11) ; CHECK-NEXT: 1.000000e+10
  %12 = call T @llvm.log(T 1.0)
  call void @show(T %12) ; CHECK-NEXT: 0.000000e+00
  %13 = call T @llvm.log2(T 0x36A0000000000000)
  call void @show(T %13) ; CHECK-NEXT: -1.490000e+02
  %14 = call T @llvm.log10(T 1000.0)
  call void @show(T %14) ; CHECK-NEXT: 3.000000e+00
  %15 = call T @llvm.acos(T 1.0)
  call void @show(T %15) ; CHECK-NEXT: 0.000000e+00
  ret void
}
