; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_100a -mattr=+ptx88 < %s
; [NVPTX] llvm.experimental.vp.strided.store.v2i1.p0.i64: Do not know how to scalarize this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define void @f(<2 x i1> %a0, ptr %a1, i64 %a2, <2 x i1> %a3, i32 %a4) {
  call void @llvm.experimental.vp.strided.store.v2i1.p0.i64(<2 x i1> %a0, ptr %a1, i64 %a2, <2 x i1> %a3, i32 %a4)
  ret void
}

declare void @llvm.experimental.vp.strided.store.v2i1.p0.i64(<2 x i1>, ptr, i64, <2 x i1>, i32)
