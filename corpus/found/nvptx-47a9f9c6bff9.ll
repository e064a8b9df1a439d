; RUN: llc -mtriple=nvptx-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] Unsupported scope "Thread" for seq_cst fence (bug)
; EXPECT 22: fatal: Unsupported scope "Thread" for fence.
define void @f() {
  fence syncscope("singlethread") seq_cst
  ret void
}
