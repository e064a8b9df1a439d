; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.experimental.constrained.fptoui.i8.f64: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define i8 @f(double %a0) strictfp {
  %v0 = call i8 @llvm.experimental.constrained.fptoui.i8.f64(double %a0, metadata !"fpexcept.strict") strictfp
  ret i8 %v0
}

declare i8 @llvm.experimental.constrained.fptoui.i8.f64(double, metadata)
