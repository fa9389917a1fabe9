; args: --threshold max-jump-threading-live-blocks=1

define void @refused_needed_too_far(i1 %a, i32 %x) {
entry:
  br i1 %a, label %ask, label %join
ask:
  %answer = call i1 @test()
  br label %join
join:
  %c = phi i1 [ false, %entry ], [ %answer, %ask ]
  %y = udiv i32 7, %x
  br i1 %c, label %near, label %exit
near:
  %again = call i1 @test()
  br i1 %again, label %far, label %exit
far:
  call void @use(i32 %y)
  br label %exit
exit:
  ret void
}

declare i1 @test()
declare void @use(i32)
