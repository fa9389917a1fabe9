; Each function has a fault in its blocks or edges.
define i32 @"no_terminator"(i32 %".1")
{
entry:
  %".3" = icmp eq i32 %".1", 0
  br i1 %".3", label %"then", label %"else"
then:
  br label %"merge"
else:
  %".6" = add i32 %".1", 1
merge:
  %r = phi i32 [ 0, %then ], [ %".6", %else ]
  ret i32 %r
}

define i32 @after_terminator(i1 %c) {
entry:
  br i1 %c, label %then, label %merge
then:
  ret i32 1
  br label %merge
merge:
  %r = phi i32 [ 0, %entry ], [ 1, %then ]
  ret i32 %r
}

define void @undefined_label(i1 %c) {
entry:
  br i1 %c, label %done, label %dnoe
done:
  ret void
}

define void @duplicate_label(i1 %c) {
entry:
  br i1 %c, label %next, label %done
next:
  br label %done
next:
  br label %done
done:
  ret void
}

define void @to_entry() {
entry:
  br label %entry
}

define void @empty() {
entry:
next:
}
