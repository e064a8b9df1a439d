; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; [R600] llvm.get.fpmode.i64: Do not know how to expand the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f() {
  %v0 = call i64 @llvm.get.fpmode.i64()
  ret void
}

declare i64 @llvm.get.fpmode.i64()
