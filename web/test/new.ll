define i32 @clamp(i32 %x) {
entry:
  %low = icmp slt i32 %x, 0
  br i1 %low, label %negative, label %done

negative:
  ret i32 0

done:
  ret i32 %x
}
