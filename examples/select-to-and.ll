; `a && b` as a select, and as an `and`. They differ when %a is false and %b is poison.
;
;   cfglens prove examples/select-to-and.ll --pair

define i1 @src(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}

define i1 @tgt(i1 %a, i1 %b) {
  %both = and i1 %a, %b
  ret i1 %both
}

; `freeze` turns poison into some fixed value, which `and` then ignores.

define i1 @src_frozen(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}

define i1 @tgt_frozen(i1 %a, i1 %b) {
  %safe = freeze i1 %b
  %both = and i1 %a, %safe
  ret i1 %both
}
