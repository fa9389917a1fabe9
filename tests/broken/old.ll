; The syntax of LLVM 3.4. Only @first's comments say where its blocks start.
%0 = type { i32, %0* }

define i32 @first(i32* %a, i32 %n) nounwind uwtable {
  %1 = icmp sgt i32 %n, 0
  br i1 %1, label %2, label %5

; <label>:2                                       ; preds = %0
  %3 = getelementptr inbounds i32* %a, i64 0
  %4 = load i32* %3, align 4, !tbaa !0
  call void @llvm.dbg.value(metadata !{i32 %7}, i64 0, metadata !0)
  br label %6

; <label>:5                                       ; preds = %0
  br label %6

; <label>:6                                       ; preds = %5, %2
  %7 = phi i32 [ %4, %2 ], [ 0, %5 ]
  ret i32 %7
}

define i32 @implicit(%0*, i1) {
  call i32 (i8*, ...)* @printf(i8* null)
  call void @nothing(%0* %0)
  br i1 %1, label %4, label %6
  add i32 %3, 1
  br label %6
  %7 = phi i32 [ %5, %4 ], [ %3, %2 ]
  ret i32 %7
}

!0 = metadata !{metadata !"int", null}
