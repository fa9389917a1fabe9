define void @refused_resource(i1 %c, ptr %p, ptr %q, ptr %r) {
head:
  %x = load target("dx.RawBuffer", i8, 1, 0), ptr %q
  %y = load target("dx.RawBuffer", i8, 1, 0), ptr %r
  store target("dx.RawBuffer", i8, 1, 0) %x, ptr %p
  br i1 %c, label %then, label %join
then:
  store target("dx.RawBuffer", i8, 1, 0) %y, ptr %p
  br label %join
join:
  ret void
}
