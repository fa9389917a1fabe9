; Valid IR that looks broken. It must get no mark.
%T = type { i32, ptr }
%0 = type { %T, [2 x %T] }
%x = type { i8 }

declare %T @make(i32, ...)
declare void @take(ptr, %T)

define void @one_line() { ret void }

define %T @types(ptr byval(%T) %p, %0, %T,
                 ptr %f) {
  %slot = alloca %x
  %v = load volatile %T, ptr %p
  %a = va_arg ptr %p, %T
  %g=getelementptr inbounds %0,ptr %p,i32 0,i32 1
  %m = call %T (i32, ...) %f(i32 0,
      %T zeroinitializer, { i32, %T } undef)
  store %T { i32 1, ptr blockaddress(@jumps, %far) }, ptr %slot
  call %T (i32, ...) @make(i32 1) /* takes a number: ret */
  call void @take(ptr %g, %T %3) ret %T %1
}

define i32 @jumps(i32 %x, ptr %to) personality ptr null {
"the entry": %r = invoke i32 @jumps(i32 %x, ptr %to)
    to label %"ok" unwind label %pad
ok:
  %p = phi i32 [ %r, %"the\20entry" ]
  %out = callbr i32 asm "", "=r,!i"() to label %near [label %far]
near:
  switch i32 %out, label %far [
    i32 0, label %far
    i32 1,label %"5"
  ]
"5":
  indirectbr ptr %to, [label %far]
far:
  %q = phi i32 [ %out, %ok ], [ 0, %near ], [ zeroinitializer, %near ],
               [ %r, %"5" ], [ %self, %dead ]
  ret i32 %q
  ret i32 %late
pad:
  landingpad { ptr, i32 }
    cleanup
    catch ptr null
; <label>:77
  resume { ptr, i32 } %1
dead:
  %self = add i32 %self, %late
  %late = add i32 %r, 1
  br label %far
}
