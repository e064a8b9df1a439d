; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] Cannot select llvm.vp.reduce.smax.v1i64 (bug)
; EXPECT 22: cannot-select: cannot select: G_AND
define i64 @f(i64 %a0, <1 x i64> %a1, <1 x i1> %a2, i32 %a3) {
  %v0 = call i64 @llvm.vp.reduce.smax.v1i64(i64 %a0, <1 x i64> %a1, <1 x i1> %a2, i32 %a3)
  ret i64 %v0
}

declare i64 @llvm.vp.reduce.smax.v1i64(i64, <1 x i64>, <1 x i1>, i32)
