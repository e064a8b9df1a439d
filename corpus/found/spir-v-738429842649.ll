; RUN: llc -mtriple=spirv64-unknown-unknown < %s
; [SPIR-V] getelementptr + load + store: Unable to convert LLVM type to SPIRVType (bug)
; EXPECT 22: fatal: Unable to convert LLVM type to SPIRVType
define void @f(ptr addrspace(4) %a0, ptr addrspace(1) %a1, i32 %a2, i32 %a3) {
  %v0 = getelementptr i32, ptr addrspace(4) %a0, i32 %a3
  %v1 = load [2 x { i8, i32 }], ptr addrspace(4) %v0
  %v2 = getelementptr i8, ptr addrspace(1) %a1, i32 %a2
  store [2 x { i8, i32 }] %v1, ptr addrspace(1) %a1
  ret void
}
