; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] SIGSEGV in 'InstructionSelect' on br + extractvalue + fptrunc + getelementptr + llvm.spv.thread.id + ... (bug)
; EXPECT 22: fatal: Broken function found, compilation aborted!
define void @f([3 x float] %a0, ptr addrspace(1) %a1, i32 %a2, i1 %a3, ptr addrspace(1) %a4, i64 %a5, float %a6, ptr addrspace(1) %a7, i32 %a8, i32 %a9) {
bb0:
  br i1 %a3, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v0 = phi [3 x float] [ [float 0x0000000000000000, float 0x404651A220000000, float 0xBFA48A5400000000], %bb0 ], [ %a0, %bb1 ]
  %v1 = extractvalue [3 x float] %v0, 1
  %v2 = fptrunc float %v1 to half
  %v3 = call <2 x i16> @llvm.spv.thread.id.v2i16(i32 %a2)
  %v4 = getelementptr i8, ptr addrspace(1) %a1, i32 %a9
  store half %v2, ptr addrspace(1) %a7
  %v5 = getelementptr i8, ptr addrspace(1) %a4, i32 %a8
  store <2 x i16> %v3, ptr addrspace(1) %v5
  ret void
}

declare <2 x i16> @llvm.spv.thread.id.v2i16(i32)
