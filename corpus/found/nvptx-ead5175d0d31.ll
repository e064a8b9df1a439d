; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90a -mattr=+ptx80 < %s
; [NVPTX] SIGSEGV in 'NVPTX DAG->DAG Pattern Instruction Selection' on llvm.experimental.constrained.fcmp.f64 (bug)
; EXPECT 22: signal: NVPTX DAG->DAG Pattern Instruction Selection
; EXPECT 19: signal: NVPTX DAG->DAG Pattern Instruction Selection
define i1 @f(double %a0, double %a1) strictfp {
  %v0 = call i1 @llvm.experimental.constrained.fcmp.f64(double %a0, double %a1, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %v0
}

declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)
