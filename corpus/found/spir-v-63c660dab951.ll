; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'InstructionSelect' on llvm.spv.num.workgroups + llvm.spv.subgroup.local.invocation.id (bug)
; EXPECT 22: signal: InstructionSelect
define i64 @f() {
  %v0 = call i32 @llvm.spv.subgroup.local.invocation.id()
  %v1 = call i64 @llvm.spv.num.workgroups.i64(i32 %v0)
  ret i64 %v1
}

declare i32 @llvm.spv.subgroup.local.invocation.id()
declare i64 @llvm.spv.num.workgroups.i64(i32)
