; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize fpext <7 x half> to <7 x double> (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_FPEXT
define void @f(ptr addrspace(1) %a0, <7 x half> %a1) {
  %v0 = fpext <7 x half> %a1 to <7 x double>
  store <7 x double> %v0, ptr addrspace(1) %a0
  ret void
}
