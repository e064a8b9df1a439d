; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.vp.reduce.xor.v5i32 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SELECT
define i32 @f(i32 %a0, <5 x i32> %a1, <5 x i1> %a2, i32 %a3) {
  %v0 = call i32 @llvm.vp.reduce.xor.v5i32(i32 %a0, <5 x i32> %a1, <5 x i1> %a2, i32 %a3)
  ret i32 %v0
}

declare i32 @llvm.vp.reduce.xor.v5i32(i32, <5 x i32>, <5 x i1>, i32)
