; Graphs with something to see in each view of `draw --show`.

declare i1 @test(i32)
declare void @work(i32)

; A loop in a loop, a diamond, and a way round it all.
define void @nest() {
entry:
  %go = call i1 @test(i32 0)
  br i1 %go, label %outer, label %done
outer:
  %odd = call i1 @test(i32 1)
  br i1 %odd, label %inner, label %else
inner:
  %again = call i1 @test(i32 2)
  br i1 %again, label %inner, label %latch
else:
  call void @work(i32 3)
  br label %tail
tail:
  call void @work(i32 4)
  br label %latch
latch:
  %more = call i1 @test(i32 5)
  br i1 %more, label %outer, label %done
done:
  ret void
}

; A cycle with two entries, a return, and a loop that never ends.
define void @tangle() {
entry:
  %side = call i1 @test(i32 0)
  br i1 %side, label %left, label %right
left:
  %across = call i1 @test(i32 1)
  br i1 %across, label %right, label %done
right:
  %back = call i1 @test(i32 2)
  br i1 %back, label %left, label %spin
spin:
  call void @work(i32 3)
  br label %spin
done:
  ret void
}
