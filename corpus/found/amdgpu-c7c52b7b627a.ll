; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel < %s
; [AMDGPU][GlobalISel] atomicrmw fmax bfloat: unable to translate instruction (bug)
; EXPECT 22: fatal: unable to translate instruction: call
; EXPECT 19: ok
define void @f(ptr %a0, bfloat %a1) {
  %v0 = atomicrmw fmax ptr %a0, bfloat %a1 monotonic
  ret void
}
