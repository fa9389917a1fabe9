; differs from opt 22: it chooses between two values of a token-like type, whose origin must stay plain to see
define void @refused_resource(i1 %a, i1 %b, ptr %p, ptr %q, ptr %r) {
head:
  %x = load target("dx.RawBuffer", i8, 1, 0), ptr %q
  %y = load target("dx.RawBuffer", i8, 1, 0), ptr %r
  br i1 %a, label %first, label %middle
first:
  store target("dx.RawBuffer", i8, 1, 0) %x, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store target("dx.RawBuffer", i8, 1, 0) %y, ptr %p
  br label %end
end:
  ret void
}
