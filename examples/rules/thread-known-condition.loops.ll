; args: --options no-keep-loops

define void @refused_back_to_itself(i1 %more) {
entry:
  br label %head
head:
  %again = phi i1 [ true, %entry ], [ %stay, %latch ], [ %more, %head ]
  br i1 %again, label %head, label %latch
latch:
  %stay = call i1 @test()
  br label %head
}

define void @refused_value_comes_round() {
entry:
  br label %head
head:
  %again = phi i1 [ false, %entry ], [ %more, %head ]
  %more = call i1 @test()
  br i1 %again, label %head, label %exit
exit:
  ret void
}

declare i1 @test()
