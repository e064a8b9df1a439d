; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] Hang in 'NVPTX DAG->DAG Pattern Instruction Selection' on llvm.umul.fix.sat.i1 (bug)
; EXPECT 22: hang: NVPTX DAG->DAG Pattern Instruction Selection
; EXPECT 19: cannot-select: Cannot select: umul_lohi
define i1 @f(i1 %a0, i1 %a1) {
  %v0 = call i1 @llvm.umul.fix.sat.i1(i1 %a0, i1 %a1, i32 0)
  ret i1 %v0
}

declare i1 @llvm.umul.fix.sat.i1(i1, i1, i32 immarg)
