; args: --threshold phi-node-folding-threshold=0

@table = global [2 x i32] zeroinitializer

define i64 @refused_costly_expression(i1 %c, i64 %x) {
head:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i64 [ %x, %then ], [ add (i64 ptrtoint (ptr @table to i64), i64 4), %head ]
  ret i64 %r
}
