; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'SPIRV pre legalizer' on llvm.frexp + select (bug)
; EXPECT 22: signal: SPIRV pre legalizer
define void @f(i1 %a0, double %a1) {
  %v0 = call { double, i32 } @llvm.frexp.f64.i32(double %a1)
  %v1 = select i1 %a0, { double, i32 } %v0, { double, i32 } %v0
  ret void
}

declare { double, i32 } @llvm.frexp.f64.i32(double)
