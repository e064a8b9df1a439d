; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 < %s
; [AMDGPU] SIGSEGV in 'AMDGPU DAG->DAG Pattern Instruction Selection' on llvm.experimental.constrained.fcmp.f16 (bug)
; EXPECT 22: signal: AMDGPU DAG->DAG Pattern Instruction Selection
; EXPECT 19: signal: AMDGPU DAG->DAG Pattern Instruction Selection
define i1 @f(half %a0, half %a1) strictfp {
  %v0 = call i1 @llvm.experimental.constrained.fcmp.f16(half %a0, half %a1, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %v0
}

declare i1 @llvm.experimental.constrained.fcmp.f16(half, half, metadata, metadata)
