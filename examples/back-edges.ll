; FindFunctionBackedges: a depth-first walk finds the edges that lead to a block still on its stack.
; It edits nothing. Their targets are loop headers, which SimplifyCFG keeps for the loop passes.
;
;   cfglens info examples/back-edges.ll --walk
;   cfglens explain examples/back-edges.ll --profile basic --why-not

declare i1 @next_row()
declare i1 @next_cell()
declare void @visit()

define void @scan() {
entry:
  br label %rows

; Empty, but a loop header. Bypassing it would fuse the two loops into one with two back edges.
rows:
  br label %cells

cells:
  call void @visit()
  %more.cells = call i1 @next_cell()
  br i1 %more.cells, label %again, label %row.done

; Just as empty, and no header: this one is bypassed.
again:
  br label %cells

row.done:
  %more.rows = call i1 @next_row()
  br i1 %more.rows, label %rows, label %exit

exit:
  ret void
}
