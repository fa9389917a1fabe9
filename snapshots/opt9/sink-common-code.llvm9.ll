; What opt 9 makes of the fixture with the CRC-32 aa4e2502.
; ModuleID = '<stdin>'
source_filename = "<stdin>"

define void @refused_two_other_edges(i32 %x) {
head:
  switch i32 %x, label %join [
    i32 1, label %then
    i32 3, label %else
    i32 7, label %third
  ]

then:                                             ; preds = %head
  call void @effect(i32 1)
  br label %join

else:                                             ; preds = %head
  call void @effect(i32 2)
  br label %join

third:                                            ; preds = %head
  %c = call i1 @test()
  br i1 %c, label %join, label %stop

stop:                                             ; preds = %third
  call void @other()
  unreachable

join:                                             ; preds = %third, %else, %then, %head
  ret void
}

define void @refused_alloca(i1 %c) {
head:
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  br i1 %c, label %then, label %else

then:                                             ; preds = %head
  store i32 1, i32* %a, align 4
  br label %join

else:                                             ; preds = %head
  store i32 1, i32* %b, align 4
  br label %join

join:                                             ; preds = %else, %then
  ret void
}

declare void @effect(i32)

declare void @other()

declare i1 @test()
