; The first member is a vector, but the load cannot be split into lanes.
define i32 @f(ptr %p, ptr %q) {
  %both = load { <2 x i16>, i32 }, ptr %p
  store { <2 x i16>, i32 } %both, ptr %q
  %second = extractvalue { <2 x i16>, i32 } %both, 1
  ret i32 %second
}
