; mips32r2 has no DSP instructions.
define i32 @f(i32 %a) {
  %reversed = call i32 @llvm.mips.bitrev(i32 %a)
  ret i32 %reversed
}

declare i32 @llvm.mips.bitrev(i32)
