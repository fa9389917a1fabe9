; The corners of LLVM's syntax. Lifting and printing must give each back as LLVM prints it.

%0 = type { i32, %"a b" }
%"a b" = type <{ i8, [2 x <4 x half>], {} }>
%opaque = type opaque

@g = global [4 x i32] zeroinitializer, align 4
@far = addrspace(3) global i32 0
@tls = thread_local(initialexec) global i8 0, section "a, align 2"
@text = constant [30 x i8] c"blockaddress(@jumps, %2) [[[(\00"
@alias = alias i32, getelementptr (i8, ptr @g, i64 4)
@resolved = ifunc void (), ptr @resolver
@0 = global ptr blockaddress(@jumps, %2)

declare i32 @variadic(ptr, ...)
declare fastcc noundef range(i32 0, 9) i32 @attributed(ptr byval(%0) align 8, i8 signext, ptr nonnull "key"="a b")
declare void @far_callee() addrspace(1)
declare target("spirv.Image", float, 1) @image(x86_fp80, bfloat, fp128)
declare i32 @personality(...)

define ptr @resolver() {
  ret ptr null
}

define i256 @arithmetic(i32 %0, i32 %"x y", float %f, <2 x i64> %v, <vscale x 4 x i8> %s) {
  %2 = add nuw nsw i32 %0, -1
  %3 = or disjoint i32 %2, %"x y"
  %4 = ashr exact i32 %3, 2
  %5 = icmp samesign ult i32 %4, 7
  %6 = fcmp nnan ninf ord float %f, 0x7FF8000000000000
  %7 = fneg fast float %f
  %8 = select nsz i1 %5, float %7, float 1.5e+3
  %9 = zext nneg i32 %4 to i128
  %10 = mul i128 %9, -170141183460469231731687303715884105728
  %11 = trunc nuw i128 %10 to i1
  %12 = xor <2 x i64> %v, splat (i64 -1)
  %13 = shufflevector <2 x i64> %12, <2 x i64> <i64 1, i64 poison>, <3 x i32> <i32 0, i32 3, i32 poison>
  %14 = insertelement <3 x i64> %13, i64 ptrtoint (ptr @g to i64), i32 1
  %15 = extractelement <3 x i64> %14, i8 2
  %16 = icmp eq <vscale x 4 x i8> %s, zeroinitializer
  %17 = freeze <vscale x 4 x i1> %16
  %"$wide" = sext i64 %15 to i256
  %18 = add i256 %"$wide", 340282366920938463463374607431768211456
  ret i256 %18
}

define void @memory(ptr %p, <2 x i64> %offsets, i16 %n) {
  %fixed = alloca %0, align 16
  %sized = alloca i8, i16 %n
  %one = alloca i8, i64 1, addrspace(5)
  %error = alloca swifterror ptr
  %field = getelementptr inbounds nuw %0, ptr %fixed, i32 0, i32 1
  %many = getelementptr nusw i32, ptr %p, <2 x i64> %offsets
  %first = extractelement <2 x ptr> %many, i32 0
  %whole = load volatile %0, ptr %field, !nontemporal !0
  %part = extractvalue %0 %whole, 1, 0
  %again = insertvalue %0 { i32 1, %"a b" <{ i8 2, [2 x <4 x half>] undef, {} zeroinitializer }> }, i8 %part, 1, 0
  store %0 %again, ptr getelementptr inbounds inrange(-4, 8) ([4 x i32], ptr @g, i64 0, i64 1)
  store [2 x i8] c"\22,", ptr @tls
  store atomic volatile i32 1, ptr addrspace(3) @far syncscope("one, two") release, align 4
  %seen = load atomic i32, ptr @alias unordered, align 4, !range !1, !my.kind !{}
  %pair = cmpxchg weak volatile ptr %first, i32 %seen, i32 0 acq_rel monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  %old = atomicrmw fadd ptr %p, float 1.0 syncscope("agent") seq_cst
  fence acquire
  %next = va_arg ptr %p, %0
  %cast = addrspacecast ptr addrspace(5) %one to ptr
  ret void
}

define i32 @calls(ptr %p, ...) personality ptr @personality {
  %a = notail call i32 (ptr, ...) @variadic(ptr @text, double 1.0, ptr dso_local_equivalent @resolver, ptr no_cfi @resolver)
  %b = tail call fastcc noundef range(i32 0, 9) i32 @attributed(ptr byval(%0) align 8 %p, i8 signext 1, ptr nonnull "key"="a b" @0) cold "x"
  call addrspace(1) void @far_callee() [ "deopt"(i32 %a, ptr null), "em pty"() ]
  %c = call target("spirv.Image", float, 1) @image(x86_fp80 0xK3FFF8000000000000000, bfloat 0xR3F80, fp128 0xL00000000000000003FFF000000000000)
  %d = call { i32, i32 } asm sideeffect inteldialect "mov %a, $0; label %1", "=r,=r,r"(i32 %b)
  %e = call i32 @llvm.read_register.i32(metadata !2)
  call void @resolved()
  %f = invoke cc 99 i32 %p(i32 %e) to label %done unwind label %pad
done:
  %g = musttail call i32 (ptr, ...) @calls(ptr %p, ...)
  ret i32 %g
pad:
  %h = landingpad { ptr, i32 } cleanup catch ptr @g filter [0 x ptr] zeroinitializer filter [1 x ptr] [ptr @tls]
  resume { ptr, i32 } %h
}

define i8 @jumps(i8 %x) {
  callbr void asm "", "!i,!i"() to label %1 [label %2, label %"3"]
1:
  switch i8 %x, label %2 [ i8 -128, label %"3" ], !prof !3
2:
  %p = phi ptr [ blockaddress(@jumps, %"3"), %0 ], [ null, %1 ]
  indirectbr ptr %p, [label %"3"]
"3":
  switch i1 true, label %end []
end:
  unreachable
}

!0 = !{i32 1}
!1 = !{i32 0, i32 5}
!2 = !{!"sp"}
!3 = !{!"branch_weights", !"expected", i32 1, i32 -1}
