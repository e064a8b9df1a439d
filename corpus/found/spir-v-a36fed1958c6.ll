; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize llvm.fptoui.sat.i1.f16 (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPTOUI_SAT
define i1 @f(half %a0) {
  %v0 = call i1 @llvm.fptoui.sat.i1.f16(half %a0)
  ret i1 %v0
}

declare i1 @llvm.fptoui.sat.i1.f16(half)
