define i32 @clamp(i32 %x) {
entry:
  br label %done

done:
  ret i32 %x
}
