; if (a) *p = 1; if (b) *p = 2;
define void @example(i1 %a, i1 %b, ptr %p) {
head:
  br i1 %a, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @weights_and_alignment(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle, !prof !0
first:
  %y = add i32 %x, 1
  store i32 %y, ptr %p, align 2
  br label %middle
middle:
  br i1 %b, label %second, label %end, !prof !0
second:
  store i32 2, ptr %p, align 8
  br label %end
end:
  ret void
}

; The stores are on the false edges, and a third edge enters %end.
define void @diamond(i1 %early, i1 %a, i1 %b, ptr %p) {
entry:
  br i1 %early, label %end, label %head
head:
  br i1 %a, label %idle, label %first
idle:
  br label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  br i1 %b, label %end, label %second
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_load_in_between(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  %seen = load i32, ptr %q
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_volatile(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  store volatile i32 1, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_second_store(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  store i32 1, ptr %p
  store i32 3, ptr %q
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_different_types(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i8 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_too_costly(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  %y = sdiv i32 %x, 7
  store i32 %y, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @refused_not_arithmetic(i1 %a, i1 %b, ptr %p, ptr %q, i32 %x) {
head:
  br i1 %a, label %first, label %middle
first:
  %y = zext i1 %b to i32
  store i32 %y, ptr %p
  br label %middle
middle:
  br i1 %b, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 3}
