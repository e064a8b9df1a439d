; RUN: llc -mtriple=xtensa -mcpu=esp32 < %s
define void @twice(float %a, float %b, ptr %out) {
  %less = fcmp olt float %a, %b
  %first = select i1 %less, float 2.5, float 7.0
  store volatile float %first, ptr %out
  %sum = fadd float %a, %b
  %fine = select i1 %less, float %sum, float %b
  store volatile float %fine, ptr %out
  %more = fcmp ogt float %fine, %b
  %second = select i1 %more, float 1.5, float 3.0
  store volatile float %second, ptr %out
  ret void
}
