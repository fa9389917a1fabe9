define i32 @example(i1 %found, ptr %item) {
entry:
  br i1 %found, label %hit, label %use
hit:
  call void @effect(i32 1)
  br label %use
use:
  %p = phi ptr [ null, %entry ], [ %item, %hit ]
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @divisor_from_switch(i32 %x) {
entry:
  switch i32 %x, label %work [ i32 1, label %use
                               i32 2, label %use ]
work:
  br label %use
use:
  %d = phi i32 [ 0, %entry ], [ 0, %entry ], [ %x, %work ]
  %r = udiv i32 100, %d
  ret i32 %r
}

define i32 @refused_callbr(ptr %item) {
entry:
  callbr void asm "", "!i"() to label %use [label %hit]
hit:
  br label %use
use:
  %p = phi ptr [ null, %entry ], [ %item, %hit ]
  %r = load i32, ptr %p
  ret i32 %r
}

; The call may exit before the load runs.
define i32 @ignored_may_not_get_there(i1 %found, ptr %item) {
entry:
  br i1 %found, label %hit, label %use
hit:
  br label %use
use:
  %p = phi ptr [ null, %entry ], [ %item, %hit ]
  call void @effect(i32 1)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @ignored_volatile(i1 %found, ptr %item) {
entry:
  br i1 %found, label %hit, label %use
hit:
  br label %use
use:
  %p = phi ptr [ null, %entry ], [ %item, %hit ]
  %r = load volatile i32, ptr %p
  ret i32 %r
}

declare void @effect(i32)
