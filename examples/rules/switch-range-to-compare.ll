; args: --options switch-range-to-icmp
define void @example(i32 %x) {
entry:
  switch i32 %x, label %b [
    i32 4, label %a
    i32 5, label %a
    i32 6, label %a
  ]
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define i32 @unreachable_default(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 0, label %a
    i32 7, label %a
    i32 3, label %b
  ], !prof !0
a:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ]
  ret i32 %r
b:
  ret i32 2
never:
  unreachable
}

; All but 2 to 254 go to %a.
define void @wraps_round(i8 %x) {
entry:
  switch i8 %x, label %b [
    i8 -1, label %a
    i8 0, label %a
    i8 1, label %a
  ]
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @every_value(i1 %x) {
entry:
  switch i1 %x, label %b [
    i1 false, label %a
    i1 true, label %a
  ]
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

define void @refused_gap(i32 %x) {
entry:
  switch i32 %x, label %b [
    i32 4, label %a
    i32 5, label %a
    i32 7, label %a
  ]
a:
  call void @effect(i32 0)
  br label %b
b:
  ret void
}

!0 = !{!"branch_weights", i32 0, i32 10, i32 20, i32 5}

declare void @effect(i32)
