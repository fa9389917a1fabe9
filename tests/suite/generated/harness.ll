; harness.cpp again, for the interpreter. It has no `longjmp`, so running out of fuel throws too.
@hash = global i64 0
@fuel = global i32 0
@thrown = global i32 0

declare void @raise()
declare void @report(i64)

define void @mix(i32 %value) {
  %old = load i64, ptr @hash
  %wide = zext i32 %value to i64
  %mixed = xor i64 %old, %wide
  %new = mul i64 %mixed, 1099511628211
  store i64 %new, ptr @hash
  ret void
}

define void @effect(i32 %value) nounwind {
entry:
  call void @mix(i32 %value)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr @cells, i32 %i
  %cell = load i32, ptr %place
  call void @mix(i32 %cell)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @clobber(i32 %value) nounwind {
  call void @effect(i32 %value)
  %hash = load i64, ptr @hash
  %high = lshr i64 %hash, 40
  %short = trunc i64 %high to i32
  %result = and i32 %short, 7
  %index = and i32 %value, 3
  %place = getelementptr i32, ptr @cells, i32 %index
  store i32 %result, ptr %place
  ret i32 %result
}

define void @throw_if(i1 %condition, i32 %value) {
  br i1 %condition, label %throw, label %exit
throw:
  store i32 %value, ptr @thrown
  call void @raise()
  unreachable
exit:
  ret void
}

define void @may_throw(i32 %value) {
  %cell = call i32 @clobber(i32 %value)
  %low = icmp slt i32 %cell, 3
  call void @throw_if(i1 %low, i32 %value)
  ret void
}

define void @tick() {
  %old = atomicrmw sub ptr @fuel, i32 1 monotonic
  %spent = icmp eq i32 %old, 1
  call void @throw_if(i1 %spent, i32 0)
  ret void
}

define void @try(ptr %function, i32 %a, i32 %b, i32 %c) personality ptr @__gxx_personality_v0 {
entry:
  store i64 1, ptr @hash
  store i32 12, ptr @fuel
  store [4 x i32] [i32 0, i32 1, i32 2, i32 3], ptr @cells
  %odd = trunc i32 %c to i1
  %pointer = select i1 %odd, ptr @cells, ptr null
  %result = invoke i32 %function(i32 %a, i32 %b, i32 %c, ptr %pointer) to label %exit unwind label %catch
catch:
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = load i32, ptr @thrown
  %inverse = xor i32 %thrown, -1
  br label %exit
exit:
  %last = phi i32 [ %result, %entry ], [ %inverse, %catch ]
  call void @effect(i32 %last)
  %hash = load i64, ptr @hash
  call void @report(i64 %hash)
  ret void
}
