; bool both = a && test(); if (both) act();
define void @example(i1 %a) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

; The copy is simplified with what is known of the phis.
define void @with_code(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  %n = phi i32 [ 1, %entry ], [ %x, %second ]
  %m = add i32 %n, 2
  call void @use(i32 %m)
  br i1 %both, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

; %m is needed later, but not where the copy goes.
define i32 @needed_on_the_other_side(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  %n = phi i32 [ 1, %entry ], [ %x, %second ]
  %m = add i32 %n, 2
  br i1 %both, label %yes, label %no
yes:
  ret i32 %m
no:
  ret i32 0
}

; A branch on the same value settles it too.
define void @repeated_branch(i1 %c) {
entry:
  br i1 %c, label %first, label %again
first:
  call void @act()
  br label %again
again:
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define void @lone_phi(i1 %c) {
entry:
  br label %join
join:
  %same = phi i1 [ %c, %entry ]
  br i1 %same, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

; Each copy of a landing pad is a landing pad.
define void @landing_pad() personality ptr @personality {
entry:
  invoke void @act() to label %more unwind label %pad
more:
  invoke void @act() to label %no unwind label %pad
pad:
  %started = phi i1 [ false, %entry ], [ true, %more ]
  %thrown = landingpad { ptr, i32 } cleanup
  br i1 %started, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define i32 @refused_needed_later(i1 %a, i32 %x) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  %n = phi i32 [ 1, %entry ], [ %x, %second ]
  %m = add i32 %n, 2
  br i1 %both, label %yes, label %no
yes:
  ret i32 0
no:
  ret i32 %m
}

define void @refused_too_large(i1 %a) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  call void @act()
  br i1 %both, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define void @refused_convergent(i1 %a) {
entry:
  br i1 %a, label %second, label %join
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  call void @act() convergent
  br i1 %both, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

define void @refused_loop_header() {
entry:
  br label %loop
loop:
  %go = phi i1 [ true, %entry ], [ %again, %body ]
  br i1 %go, label %body, label %exit
body:
  %again = call i1 @test()
  br label %loop
exit:
  ret void
}

define void @refused_indirect(ptr %where) {
entry:
  indirectbr ptr %where, [label %second, label %join]
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}

declare void @act()
declare void @use(i32)
declare i1 @test()
declare i32 @personality(...)
