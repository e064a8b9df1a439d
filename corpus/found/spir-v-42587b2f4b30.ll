; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] llvm.vp.store.v2i16.p0: incompatible result and operand types in a bitcast (bug)
; EXPECT 22: fatal: incompatible result and operand types in a bitcast
define void @f(<2 x i16> %a0, ptr %a1, <2 x i1> %a2, i32 %a3) {
  call void @llvm.vp.store.v2i16.p0(<2 x i16> %a0, ptr %a1, <2 x i1> %a2, i32 %a3)
  ret void
}

declare void @llvm.vp.store.v2i16.p0(<2 x i16>, ptr, <2 x i1>, i32)
