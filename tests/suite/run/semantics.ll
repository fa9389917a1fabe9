; Each `; run ARGUMENTS => TEXT & TEXT` names the ends of lines that a run of the next function prints.
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64"

@text = constant [3 x i8] c"hi\00"
@pair = global { i8, ptr } { i8 7, ptr getelementptr (i8, ptr @text, i64 1) }
@outside = external global i32
@int = external constant ptr

declare i32 @ask()
declare void @fill(ptr)
declare void @exit(i32) noreturn
declare noalias ptr @malloc(i64) allocsize(0)
declare void @free(ptr)
declare i32 @personality(...)

; run 100, 27 => returns 127
; run 100, 28 => returns poison & it overflows, in spite of `nsw`
; run undef, 1 => returns poison
; run undef, 0 => returns undef
define i8 @add(i8 %a, i8 %b) {
  %r = add nsw i8 %a, %b
  ret i8 %r
}

; run 0xffffffffffffffff, 0xffffffffffffffff => returns -36893488147419103231
; run 0x10000000000000000, 0x10000000000000000 => returns poison
define i128 @wide(i128 %a, i128 %b) {
  %r = mul nuw i128 %a, %b
  ret i128 %r
}

; run -8, 2 => returns -2
; run -7, 2 => it is not `exact`
; run 0, 8 => it shifts by the width or more
define i8 @shift(i8 %a, i8 %b) {
  %r = ashr exact i8 %a, %b
  ret i8 %r
}

; run -7, 2 => returns -3
; run 1, 0 => it divides by zero & `%r = sdiv i8 %a, %b` in %0
; run -128, -1 => it divides the least integer by -1
; run 1, poison => it divides by poison & it comes from %b
; run 1, undef => it divides by undef, which may be zero
; run poison, 2 => returns poison
define i8 @divide(i8 %a, i8 %b) {
  %r = sdiv i8 %a, %b
  ret i8 %r
}

; Each use of undef may differ.
; run undef => returns undef
; run 5 => returns 0
define i8 @twice(i8 %x) {
  %r = xor i8 %x, %x
  ret i8 %r
}

; run undef, 0 => returns 1
; run undef, 4 => the condition of the branch is undef
; run poison, 0 => the condition of the branch is poison
define i8 @masked(i8 %x, i8 %mask) {
  %bits = and i8 %x, %mask
  %zero = icmp eq i8 %bits, 0
  br i1 %zero, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; run true, 1, poison => returns 1
; run poison, 1, 1 => returns poison
define i8 @select(i1 %c, i8 %a, i8 %b) {
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; run poison --choose=ones => returns -1, by one choice of several
; run undef --choose=freeze=-7 => returns -7, by one choice of several
; run 3 => returns 3
define i8 @freeze(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

; run [1, 2], 1 => returns 2
; run [1, 2], 2 => it reads 4 bytes at offset 8 of %p, which has 8 bytes
; run [1, 2], 3 => it reads through a pointer that is poison & it leaves its object, in spite of `inbounds`
; run null, 0 => it reads through a null pointer
; run [9], 0 => returns poison & a value is outside its `range`
define i32 @index(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %r = load i32, ptr %q, !range !{i32 0, i32 5}
  ret i32 %r
}

; run i8[1, 2, 3, 4], %p+2 => returns 1027
; run i8[1, 2, 3, 4], %p+1 => offset 1 of %p need not be aligned to 2 bytes
define i16 @aligned(ptr %p, ptr %q) {
  %r = load i16, ptr %q, align 2
  ret i16 %r
}

; run ["a"] => returns %p.0
; run [null] => the result is poison, in spite of `noundef` & a pointer is null, in spite of `nonnull`
define ptr @promised(ptr %p) {
  %r = load ptr, ptr %p, !nonnull !{}, !noundef !{}
  ret ptr %r
}

; run => returns undef & nothing has been stored there
define i8 @uninitialised() {
  %p = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}

define ptr @local() {
  %v = alloca i8
  ret ptr %v
}

; run => it writes %v outside its lifetime
define void @dangling() {
  %p = call ptr @local()
  store i8 0, ptr %p
  ret void
}

; run => it reads @malloc#1 outside its lifetime
define i8 @freed() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; A pointer into one object never reaches another.
; run "a", "b" => of %p, which has 2 bytes
define i8 @provenance(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  %s = getelementptr i8, ptr %p, i64 %d
  %r = load i8, ptr %s
  ret i8 %r
}

; run => returns 105
define i8 @initialisers() {
  %copy = alloca { i8, ptr }
  call void @llvm.memcpy(ptr %copy, ptr @pair, i64 16, i1 false)
  %all = load { i8, ptr }, ptr %copy
  %p = extractvalue { i8, ptr } %all, 1
  %r = load i8, ptr %p
  ret i8 %r
}

; run => it writes to the constant @text
define void @constant() {
  store i8 0, ptr @text
  ret void
}

; run [0] => it writes %p, in spite of a `memory` attribute
define void @reader(ptr %p) memory(read) {
  store i8 0, ptr %p
  ret void
}

; run => the contents of @outside, which are external or too large
; run --global=outside=-4 => returns -4
define i32 @external() {
  %r = load i32, ptr @outside
  ret i32 %r
}

; run => what an external function may have written to %v
define i8 @filled() {
  %v = alloca i8
  call void @fill(ptr %v)
  %r = load i8, ptr %v
  ret i8 %r
}

; run false => the assumption is false
; run true => never returns & call @exit(2)
define void @assume(i1 %c) {
  call void @llvm.assume(i1 %c)
  call void @exit(i32 2)
  unreachable
}

; run --returns=ask=5,3 => returns 2
; run --returns=ask=throw@int => returns -1
; run --returns=ask=throw => throws
define i32 @catch() personality ptr @personality {
  %a = invoke i32 @ask() to label %next unwind label %pad
next:
  %b = call i32 @ask()
  %r = sub i32 %a, %b
  ret i32 %r
pad:
  landingpad { ptr, i32 } catch ptr @int
  ret i32 -1
}

; run 1, 3 => returns 0.3333333333333333
; run 0, 0 => returns nan, by one choice of several
; run 1, 0 => returns poison
define double @quotient(double %a, double %b) {
  %r = fdiv ninf double %a, %b
  ret double %r
}

; The bits of a NaN are a choice, but that it is one is not.
; run 0 => returns 1
define i1 @is_nan(float %a) {
  %q = fdiv float %a, %a
  %r = fcmp uno float %q, 0.0
  ret i1 %r
}

; run 84.9 => returns 127
; run 86 => the number does not fit
define i8 @convert(half %a) {
  %long = fpext half %a to x86_fp80
  %scaled = fmul x86_fp80 %long, 0xK3FFFC000000000000000
  %r = fptosi x86_fp80 %scaled to i8
  ret i8 %r
}

; run <1, 2> => returns <4, poison, 2, 1>
define <4 x i8> @lanes(<2 x i8> %v) {
  %double = shl <2 x i8> %v, splat (i8 1)
  %r = shufflevector <2 x i8> %v, <2 x i8> %double, <4 x i32> <i32 3, i32 poison, i32 1, i32 0>
  ret <4 x i8> %r
}

; run <1, 0, 1, 1> => returns -3
; run <1, poison, 1, 1> => returns poison
define i4 @bitcast(<4 x i1> %v) {
  %r = bitcast <4 x i1> %v to i4
  ret i4 %r
}

; run 100, 2 => returns {-56, 1}
define { i8, i1 } @overflow(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.smul.with.overflow(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run 1 => returns 7
; run 0 => its operand is zero
define i8 @zeros(i8 %a) {
  %r = call i8 @llvm.ctlz(i8 %a, i1 true)
  ret i8 %r
}

; run 5 => returns 120
define i32 @factorial(i32 %n) {
  %end = icmp eq i32 %n, 0
  br i1 %end, label %one, label %more
one:
  ret i32 1
more:
  %m = sub i32 %n, 1
  %below = call i32 @factorial(i32 %m)
  %r = mul i32 %n, %below
  ret i32 %r
}

; run => the interpreter does not model inline assembly
define void @assembly() {
  call void asm sideeffect "nop", ""()
  ret void
}
