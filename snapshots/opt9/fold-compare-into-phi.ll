; What opt 9 makes of the fixture with the CRC-32 663ec143.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define i1 @example(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  %same = icmp eq i32 %x, %y
  %spec.select = select i1 %less, i1 true, i1 %same
  ret i1 %spec.select
}

define i1 @repeated_sum(i32 %w, i32 %y) {
entry:
  %x = add i32 %w, 1
  %less = icmp slt i32 %x, %y
  %same = icmp ult i32 %y, %x
  %and.cond = and i1 %less, %same
  ret i1 %and.cond
}

define i1 @refused_other_operands(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  %same = icmp eq i32 %x, 0
  %spec.select = select i1 %less, i1 true, i1 %same
  ret i1 %spec.select
}

define i1 @refused_unknown_shortcut(i32 %x, i32 %y, i1 %c) {
entry:
  %less = icmp slt i32 %x, %y
  %same = icmp eq i32 %x, %y
  %spec.select = select i1 %less, i1 %c, i1 %same
  ret i1 %spec.select
}

define i1 @refused_two_phis(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  %same = icmp eq i32 %x, %y
  %spec.select = select i1 %less, i1 true, i1 %same
  %spec.select1 = select i1 %less, i32 1, i32 2
  ret i1 %spec.select
}
