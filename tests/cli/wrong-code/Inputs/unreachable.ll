declare void @elsewhere()

define float @f(float %a, float %b) {
  call void @elsewhere()
  %r = frem float %a, %b
  ret float %r
}
