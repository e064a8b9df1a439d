target triple = "nvptx64-nvidia-cuda"
%pair = type { double, double }

define void @typed(%pair* %p, i32 addrspace(3)* %shared) {
  %slot = alloca double
  %field = getelementptr %pair, %pair* %p, i64 0, i32 1
  %x = load double, double* %field
  %y = call double @llvm.sin.f64(double %x)
  store volatile double %y, double* %slot
  %global = addrspacecast i32 addrspace(3)* %shared to i32 addrspace(1)*
  store i32 1, i32 addrspace(1)* %global
  ret void
}

declare double @llvm.sin.f64(double)
