; The four classic transforms in one function, which looks for %key in an array.
;
;   cfglens draw examples/all-four.ll --profile basic --with-opt

declare void @log(i32)

define i32 @find(ptr %items, i32 %count, i32 %key) {
entry:
  ; 1. The branch is constant, so %debug is unreachable.
  br i1 false, label %debug, label %loop

debug:
  call void @log(i32 %key)
  br label %loop

; 2. The edge from %next is a back edge, which makes this a loop header.
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %debug ], [ %i.next, %next ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %fetch, label %missing

fetch:
  %at = getelementptr i32, ptr %items, i32 %i
  %item = load i32, ptr %at
  br label %test

; 3. This always follows %fetch, so the two are merged.
test:
  %hit = icmp eq i32 %item, %key
  br i1 %hit, label %found, label %next

next:
  %i.next = add nsw i32 %i, 1
  br label %loop

; 4. Two empty returns become one, with a phi.
found:
  ret i32 %i

missing:
  ret i32 -1
}
