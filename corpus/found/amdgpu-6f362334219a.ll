; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; [AMDGPU] SIGSEGV on llvm.amdgcn.cooperative.atomic.store.32x4B + llvm.amdgcn.iglp.opt (bug)
; EXPECT 22: signal
; EXPECT 19: signal: AMDGPU DAG->DAG Pattern Instruction Selection
define void @f(ptr %a0, i32 %a1) {
  call void @llvm.amdgcn.cooperative.atomic.store.32x4B.p0(ptr %a0, i32 %a1, i32 12, metadata !{!"agent"})
  call void @llvm.amdgcn.iglp.opt(i32 5)
  ret void
}

declare void @llvm.amdgcn.cooperative.atomic.store.32x4B.p0(ptr, i32, i32 immarg, metadata)
declare void @llvm.amdgcn.iglp.opt(i32 immarg)
