; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_UITOFP from load + uitofp (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_UITOFP
define <2 x double> @f(ptr addrspace(4) %a0) {
  %v0 = load <2 x i33>, ptr addrspace(4) %a0
  %v1 = uitofp <2 x i33> %v0 to <2 x double>
  ret <2 x double> %v1
}
