; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'InstructionSelect' on llvm.spv.num.workgroups + llvm.spv.subgroup.size (bug)
; EXPECT 22: signal: InstructionSelect
define <3 x i32> @f() {
  %v0 = call i32 @llvm.spv.subgroup.size()
  %v1 = call <3 x i32> @llvm.spv.num.workgroups.v3i32(i32 %v0)
  ret <3 x i32> %v1
}

declare i32 @llvm.spv.subgroup.size()
declare <3 x i32> @llvm.spv.num.workgroups.v3i32(i32)
