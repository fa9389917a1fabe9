define i32 @example(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %r = phi i32 [ 1, %then ], [ 2, %else ]
  ret i32 %r
}

define i32 @invokes(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  %a = invoke i32 @compute() to label %join unwind label %pad
else:
  %b = invoke i32 @compute() to label %join unwind label %pad
join:
  %r = phi i32 [ 1, %then ], [ 2, %else ]
  ret i32 %r
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define i32 @under_a_switch(i32 %x) {
head:
  switch i32 %x, label %other [ i32 0, label %zero ]
zero:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ 1, %zero ], [ 1, %other ]
  ret i32 %r
}

; A `musttail` call cannot be parted from its `ret`.
define void @tail_calls(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  musttail call void @tail_calls(i1 false)
  ret void
else:
  musttail call void @tail_calls(i1 false)
  ret void
}

define i32 @refused_result_of_invoke(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  %a = invoke i32 @compute() to label %join unwind label %pad
else:
  %b = invoke i32 @compute() to label %join unwind label %pad
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define i32 @refused_cases_differ(i32 %x) {
head:
  switch i32 %x, label %other [ i32 0, label %zero ]
zero:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ 1, %zero ], [ 2, %other ]
  ret i32 %r
}

define i32 @refused_undefined_input(i1 %c, ptr %p) {
head:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %q = phi ptr [ %p, %then ], [ null, %else ]
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @refused_callbr(i1 %c) {
head:
  br i1 %c, label %then, label %else
then:
  callbr void asm "", "!i"() to label %next [label %other]
else:
  callbr void asm "", "!i"() to label %next [label %other]
next:
  ret i32 0
other:
  %r = call i32 @compute()
  ret i32 %r
}

declare i32 @compute()
declare i32 @personality(...)
