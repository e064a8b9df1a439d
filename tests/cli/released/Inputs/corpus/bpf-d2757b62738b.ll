; RUN: llc -mtriple=bpfel -mcpu=v1 < %s
; [BPF] SIGSEGV in 'BPF DAG->DAG Pattern Instruction Selection' on llvm.ctlz.i64 (bug)
; EXPECT 16: signal: BPF DAG->DAG Pattern Instruction Selection
; EXPECT 22: ok
define i64 @f(i64 %a0) {
  %v0 = call i64 @llvm.ctlz.i64(i64 %a0, i1 true)
  ret i64 %v0
}

declare i64 @llvm.ctlz.i64(i64, i1 immarg) #0

attributes #0 = { nocallback }
