; mergeEmptyReturnBlocks: blocks that hold nothing but a `ret` become one, and a phi chooses the
; value. This is written as IR because clang emits a single `ret` to begin with.
;
;   cfglens explain examples/empty-returns.ll --profile basic
;
; LLVM 22 does more: it unifies all returns, empty or not. Leave out `--profile basic` to see that.

define i32 @clamp(i32 %x) {
entry:
  %below = icmp slt i32 %x, 0
  br i1 %below, label %low, label %check

check:
  %above = icmp sgt i32 %x, 255
  br i1 %above, label %high, label %inside

; The first empty return stays and gets the phi.
low:
  ret i32 0

; These two jump to it instead. Only one of them can then be bypassed: a phi takes one value per
; predecessor, and %check would have to bring two.
high:
  ret i32 255

inside:
  ret i32 %x
}
