; args: --options hoist-common-insts
declare void @left()

define void @example(i1 %c) !dbg !3 {
entry:
  br i1 %c, label %a, label %b
a:
    #dbg_value(i32 0, !4, !DIExpression(), !5)
  call void @left()
  br label %exit
b:
    #dbg_value(i32 0, !4, !DIExpression(), !5)
  br label %exit
exit:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "example.c", directory: "")
!3 = distinct !DISubprogram(name: "example", unit: !1)
!4 = !DILocalVariable(name: "i", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
