; RUN: llc -mtriple=msp430-none-elf -mcpu=msp430 < %s
; [MSP430] Cannot select fence (bug)
; EXPECT 16: cannot-select: Cannot select: AtomicFence
; EXPECT 22: cannot-select: Cannot select: AtomicFence
define void @f() {
  fence seq_cst
  ret void
}
