; args: --profile llvm9
; return x < y || x == y;
define i1 @example(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %join, label %arm
arm:
  %same = icmp eq i32 %x, %y
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ %same, %arm ]
  ret i1 %r
}

; The arm repeats the head's addition.
define i1 @repeated_sum(i32 %w, i32 %y) {
entry:
  %x = add i32 %w, 1
  %less = icmp slt i32 %x, %y
  br i1 %less, label %arm, label %join
arm:
  %again = add i32 %w, 1
  %same = icmp ult i32 %y, %again
  br label %join
join:
  %r = phi i1 [ false, %entry ], [ %same, %arm ]
  ret i1 %r
}

define i1 @refused_other_operands(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %join, label %arm
arm:
  %same = icmp eq i32 %x, 0
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ %same, %arm ]
  ret i1 %r
}

define i1 @refused_unknown_shortcut(i32 %x, i32 %y, i1 %c) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %join, label %arm
arm:
  %same = icmp eq i32 %x, %y
  br label %join
join:
  %r = phi i1 [ %c, %entry ], [ %same, %arm ]
  ret i1 %r
}

define i1 @refused_two_phis(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %join, label %arm
arm:
  %same = icmp eq i32 %x, %y
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ %same, %arm ]
  %route = phi i32 [ 1, %entry ], [ 2, %arm ]
  ret i1 %r
}
