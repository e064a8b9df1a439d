; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_52 -mattr=+ptx60 < %s
; [NVPTX] SIGSEGV in 'NVPTX DAG->DAG Pattern Instruction Selection' on llvm.clmul.v3i8 (bug)
; EXPECT 22: signal: NVPTX DAG->DAG Pattern Instruction Selection
; EXPECT 19: bad-output: llvm.clmul.v3i8 is not an intrinsic of this LLVM, and compiles to a plain call
define <3 x i8> @f(<3 x i8> %a0, <3 x i8> %a1) {
  %v0 = call <3 x i8> @llvm.clmul.v3i8(<3 x i8> %a0, <3 x i8> %a1)
  ret <3 x i8> %v0
}

declare <3 x i8> @llvm.clmul.v3i8(<3 x i8>, <3 x i8>)
