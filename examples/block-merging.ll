; Two ways to lose a block:
;   MergeBlockIntoPredecessor                 a block is appended to its only predecessor
;   TryToSimplifyUncondBranchFromEmptyBlock   the predecessors of an empty block jump past it
;
;   cfglens explain examples/block-merging.ll --profile basic

declare void @open()
declare i1 @read()
declare void @complain()
declare void @close()

define void @load() {
entry:
  call void @open()
  br label %fetch

; %entry leads only here, and nothing else does: the two always run together.
fetch:
  %ok = call i1 @read()
  br i1 %ok, label %fine, label %failed

; This cannot be merged into %fetch, which has another successor. But it is empty, so it is bypassed.
fine:
  br label %done

failed:
  call void @complain()
  br label %done

done:
  call void @close()
  ret void
}
