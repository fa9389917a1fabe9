; args: --options sink-common-insts

define i32 @example(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  %a = invoke i32 @compute(i32 1) to label %next unwind label %pad
else:
  %b = invoke i32 @compute(i32 2) to label %next unwind label %pad
next:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define void @never_returning(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  invoke void @effect(i32 1) to label %stop unwind label %pad
else:
  invoke void @effect(i32 2) to label %halt unwind label %pad
stop:
  unreachable
halt:
  unreachable
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define void @refused_nomerge(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  invoke void @effect(i32 1) nomerge to label %next unwind label %pad
else:
  invoke void @effect(i32 2) to label %next unwind label %pad
next:
  ret void
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define void @refused_passed_differently(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  invoke void @effect(i32 inreg 1) to label %next unwind label %pad
else:
  invoke void @effect(i32 2) to label %next unwind label %pad
next:
  ret void
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define i32 @ignored_phi_tells_them_apart(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  invoke void @effect(i32 1) to label %next unwind label %pad
else:
  invoke void @effect(i32 2) to label %next unwind label %pad
next:
  %r = phi i32 [ 1, %then ], [ 2, %else ]
  ret i32 %r
pad:
  %exception = landingpad ptr cleanup
  resume ptr %exception
}

define void @refused_constant_in_bundle(i1 %c) personality ptr @personality {
head:
  br i1 %c, label %then, label %else
then:
  invoke void @effect(i32 0) [ "deopt"(i32 1) ] to label %next unwind label %pad
else:
  invoke void @effect(i32 0) [ "deopt"(i32 2) ] to label %next unwind label %pad
next:
  ret void
pad:
  %exception = landingpad ptr cleanup
  call void @effect(i32 3)
  resume ptr %exception
}

declare void @effect(i32)
declare i32 @compute(i32)
declare i32 @personality(...)
