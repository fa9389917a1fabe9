define i32 @example(i1 %c, i1 %d) {
entry:
  br i1 %c, label %empty, label %shared
shared:
  br i1 %d, label %empty, label %next
empty:
  %p = phi i32 [ 1, %entry ], [ 2, %shared ]
  br label %next
next:
  %r = phi i32 [ %p, %empty ], [ 3, %shared ]
  ret i32 %r
}

define i32 @refused_two_shared(i32 %x, i1 %d) {
entry:
  switch i32 %x, label %shared [ i32 1, label %empty
                                 i32 2, label %next ]
shared:
  br i1 %d, label %empty, label %next
empty:
  %p = phi i32 [ 1, %entry ], [ 2, %shared ]
  br label %next
next:
  %r = phi i32 [ %p, %empty ], [ 3, %shared ], [ 4, %entry ]
  ret i32 %r
}

define i32 @refused_indirectbr(ptr %to, i1 %d) {
entry:
  indirectbr ptr %to, [label %empty, label %shared]
shared:
  br i1 %d, label %empty, label %next
empty:
  %p = phi i32 [ 1, %entry ], [ 2, %shared ]
  br label %next
next:
  %r = phi i32 [ %p, %empty ], [ 3, %shared ]
  ret i32 %r
}

define i32 @refused_two_direct_edges(i1 %c, i32 %x) {
entry:
  br i1 %c, label %empty, label %shared
shared:
  switch i32 %x, label %empty [
    i32 1, label %next
    i32 5, label %next
  ]
empty:
  %p = phi i32 [ 1, %entry ], [ 2, %shared ]
  br label %next
next:
  %r = phi i32 [ %p, %empty ], [ 3, %shared ], [ 3, %shared ]
  ret i32 %r
}
