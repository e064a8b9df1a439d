; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; [R600] Cannot select fence (bug)
; EXPECT 22: cannot-select: Cannot select: AtomicFence
; EXPECT 19: cannot-select: Cannot select: AtomicFence
define amdgpu_kernel void @f() {
  fence acq_rel
  ret void
}
