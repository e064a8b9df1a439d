; RUN: llc -mtriple=r600 -mcpu=cayman < %s
; [R600] SIGSEGV in 'R600 Assembly Printer' on br + llvm.experimental.vector.extract.last.active + store (bug)
; EXPECT 22: signal: R600 Assembly Printer
define amdgpu_kernel void @f(<2 x i1> %a0, i1 %a1, float %a2, i1 %a3, ptr addrspace(1) %a4, <2 x i1> %a5) {
bb0:
  br label %bb1

bb1:
  br i1 %a3, label %bb1, label %bb2

bb2:
  %v0 = call i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1> %a5, <2 x i1> %a0, i1 %a1)
  br i1 %v0, label %bb3, label %bb4

bb3:
  ret void

bb4:
  store float %a2, ptr addrspace(1) %a4
  ret void
}

declare i1 @llvm.experimental.vector.extract.last.active.v2i1(<2 x i1>, <2 x i1>, i1)
