; RUN: llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx87 < %s
; [NVPTX] llvm.vp.load.ff.v1f64.p0: Do not know how to scalarize the result of this operator (bug)
; EXPECT 22: legalize: Do not know how to legalize this type
define { <1 x double>, i32 } @f(ptr %a0, <1 x i1> %a1, i32 %a2) {
  %v0 = call { <1 x double>, i32 } @llvm.vp.load.ff.v1f64.p0(ptr %a0, <1 x i1> %a1, i32 %a2)
  ret { <1 x double>, i32 } %v0
}

declare { <1 x double>, i32 } @llvm.vp.load.ff.v1f64.p0(ptr, <1 x i1>, i32)
