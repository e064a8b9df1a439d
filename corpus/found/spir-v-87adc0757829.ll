; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] extractvalue + insertvalue: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
define void @f([3 x [2 x i16]] %a0) {
  %v0 = extractvalue [3 x [2 x i16]] %a0, 1
  %v1 = insertvalue [3 x [2 x i16]] %a0, [2 x i16] %v0, 0
  ret void
}
