; removeUnreachableBlocks: walk from the entry, fold constant branches on the way, and delete every
; block that the walk did not reach. This is written as IR because clang drops such code itself.
;
;   cfglens explain examples/unreachable-blocks.ll --profile basic

declare void @log(i32)

define i32 @answer(i32 %x) {
entry:
  ; Only one of these edges can be taken. Once it is folded, nothing leads to %trace.
  br i1 false, label %trace, label %compute

trace:
  call void @log(i32 %x)
  br label %exit

compute:
  %double = shl i32 %x, 1
  br label %exit

; Each of these has a predecessor, so counting predecessors would not find them. The walk does.
ping:
  call void @log(i32 1)
  br label %pong

pong:
  call void @log(i32 2)
  br label %ping

exit:
  ; The phi loses its entry for %trace. With one entry left, it is just %double.
  %result = phi i32 [ 0, %trace ], [ %double, %compute ]
  ret i32 %result
}
