; RUN: llc -mtriple=spirv32-unknown-unknown < %s
; [SPIR-V] Cannot legalize G_SITOFP from sitofp + switch (bug)
; EXPECT 22: legalize: unable to legalize instruction: G_SITOFP
define fp128 @f(i8 %a0, i1 %a1, fp128 %a2, fp128 %a3, fp128 %a4, fp128 %a5, fp128 %a6) {
bb0:
  switch i8 %a0, label %bb6 [ i8 11, label %bb1 i8 22, label %bb2 i8 33, label %bb3 i8 44, label %bb4 i8 55, label %bb5 ]

bb1:
  ret fp128 %a2

bb2:
  ret fp128 %a3

bb3:
  ret fp128 %a4

bb4:
  %v0 = sitofp i1 %a1 to fp128
  ret fp128 %v0

bb5:
  ret fp128 %a5

bb6:
  ret fp128 %a6
}
