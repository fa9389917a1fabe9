; Each function has a fault in its values.
define i32 @not_dominated(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %twice = shl i32 %x, 1
  br label %exit
else:
  br label %exit
exit:
  ret i32 %twice
}

define i32 @phis(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  switch i32 %x, label %join [ i32 1, label %join ]
join:
  %missing = phi i32 [ 1, %then ], [ 1, %then ]
  %extra = phi i32 [ 0, %entry ], [ 1, %then ], [ 1, %then ], [ 2, %join ]
  %once = phi i32 [ 0, %entry ], [ 1, %then ]
  %differs = phi i32 [ 0, %entry ], [ 1, %then ], [ %x, %then ]
  %sum = add i32 %missing, %extra
  %late = phi i32 [ 0, %entry ], [ 1, %then ], [ 1, %then ]
  ret i32 %sum
}

define i32 @names(i32 %x) {
entry:
  %a = add i32 %x, %nowhere
  %a = add i32 %later, 1
  %later = add i32 %later, 1
  ret i32 %a
}

define i32 @on_unwind() personality ptr null {
entry:
  %r = invoke i32 @names(i32 0)
          to label %ok unwind label %pad
pad:
  %lp = landingpad { ptr, i32 }
          cleanup
  br label %ok
ok:
  %v = phi i32 [ %r, %entry ], [ %r, %pad ]
  ret i32 %v
}
