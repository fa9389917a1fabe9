; args: --options switch-to-lookup
target datalayout = "e-i64:64-n32:64"
target triple = "amdgcn-amd-amdhsa"

define i32 @refused_target(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 7, %a ], [ 1, %b ], [ 9, %c ], [ 0, %entry ]
  ret i32 %r
}
