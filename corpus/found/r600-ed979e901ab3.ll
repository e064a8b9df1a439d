; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] llvm.experimental.constrained.llround.i32.f16: Do not know how to promote this operator's operand (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
; EXPECT 19: legalize: Do not know how to legalize this type
define amdgpu_kernel void @f(half %a0) strictfp {
  %v0 = call i32 @llvm.experimental.constrained.llround.i32.f16(half %a0, metadata !"fpexcept.strict") strictfp
  ret void
}

declare i32 @llvm.experimental.constrained.llround.i32.f16(half, metadata)
