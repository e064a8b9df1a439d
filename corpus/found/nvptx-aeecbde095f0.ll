; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_70 -mattr=+ptx63 < %s
; [NVPTX] SIGSEGV in 'NVPTX DAG->DAG Pattern Instruction Selection' on add + bitcast + br + getelementptr + icmp + ... (bug)
; EXPECT 22: signal: NVPTX DAG->DAG Pattern Instruction Selection
; EXPECT 19: signal: NVPTX DAG->DAG Pattern Instruction Selection
define ptx_kernel void @f(bfloat %a0, ptr addrspace(1) %a1, i32 %a2, <2 x i16> %a3, i32 %a4, ptr addrspace(4) %a5, ptr addrspace(4) %a6, ptr %a7, <2 x i16> %a8, i64 %a9, bfloat %a10, bfloat %a11, ptr addrspace(5) %a12) strictfp {
bb0:
  %v0 = getelementptr i32, ptr addrspace(1) %a1, i32 2
  store bfloat %a0, ptr addrspace(1) %v0, align 16
  %v1 = bitcast bfloat %a0 to half
  %v2 = icmp slt i32 %a2, 24
  %v3 = trunc i32 %a2 to i16
  %v4 = select i1 %v2, i16 %v3, i16 %v3
  %v5 = insertelement <2 x i16> %a3, i16 %v4, i32 0
  %v6 = sext <2 x i16> %v5 to <2 x i64>
  br label %bb1

bb1:
  %v7 = zext nneg <2 x i16> %v5 to <2 x i128>
  %v8 = load volatile i32, ptr addrspace(4) %a5, align 16
  %v9 = getelementptr i8, ptr addrspace(4) %a6, i32 %a2
  %v10 = getelementptr i16, ptr addrspace(4) %v9, i32 %a2
  %v11 = sdiv <2 x i16> %a3, <i16 1005, i16 13536>
  %v12 = getelementptr inbounds i8, ptr %a7, i32 %v8
  %v13 = load <2 x i16>, ptr %v12
  %v14 = add nuw i32 %a2, %a4
  %v15 = mul nuw <2 x i16> <i16 2048, i16 2048>, %v13
  %v16 = trunc nuw nsw <2 x i16> %v15 to <2 x i8>
  %v17 = call i64 @llvm.experimental.constrained.llround.i64.bf16(bfloat %a0, metadata !"fpexcept.strict") strictfp
  %v18 = add <2 x i16> %v11, <i16 2048, i16 -16>
  %v19 = select fast i1 %v2, bfloat %a11, bfloat %a11
  %v20 = getelementptr i8, ptr addrspace(5) %a12, i32 %v14
  %v21 = load bfloat, ptr addrspace(5) %v20
  store bfloat %a10, ptr addrspace(5) %a12
  %v22 = call i1 @llvm.experimental.constrained.fcmp.bf16(bfloat %v21, bfloat 0xR4000, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %v23 = getelementptr i8, ptr addrspace(1) %v0, i32 4928
  store half %v1, ptr addrspace(1) %v23
  %v24 = getelementptr i8, ptr addrspace(1) %v23, i32 4992
  store <2 x i64> %v6, ptr addrspace(1) %v24
  %v25 = getelementptr i8, ptr addrspace(1) %v0, i32 5056
  store <2 x i128> %v7, ptr addrspace(1) %v25
  store volatile ptr addrspace(4) %v10, ptr addrspace(1) %v23
  %v26 = getelementptr i8, ptr addrspace(1) %v0, i32 5120
  store <2 x i8> %v16, ptr addrspace(1) %v26
  %v27 = getelementptr i8, ptr addrspace(1) %v23, i32 5184
  store i64 %v17, ptr addrspace(1) %v27
  store volatile <2 x i16> %v18, ptr addrspace(1) %v24
  store volatile bfloat %v19, ptr addrspace(1) %v0
  store volatile i1 %v22, ptr addrspace(1) %v25
  ret void
}

declare i64 @llvm.experimental.constrained.llround.i64.bf16(bfloat, metadata)
declare i1 @llvm.experimental.constrained.fcmp.bf16(bfloat, bfloat, metadata, metadata)
