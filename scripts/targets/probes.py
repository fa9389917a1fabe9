"""The instructions whose costs are measured. `src/analysis/cost/` finds them by the same names.

A row's name is an operation and then ever finer circumstances, such as `shl constant fused`.
"""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    """A column of the tables."""

    scalar_name: str
    scalar: str
    scalar_bits: int
    lanes: int = 0

    @property
    def name(self) -> str:
        return f"v{self.lanes}{self.scalar_name}" if self.lanes else self.scalar_name

    @property
    def bits(self) -> int:
        return self.scalar_bits * max(self.lanes, 1)

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.scalar}>" if self.lanes else self.scalar

    def of(self, lanes: int) -> "Type":
        return Type(self.scalar_name, self.scalar, self.scalar_bits, lanes)

    def constant(self, number: int) -> str:
        return f"splat ({self.scalar} {number})" if self.lanes else str(number)


def integer(bits: int) -> Type:
    return Type(f"i{bits}", f"i{bits}", bits)


# An odd width stands for all between the powers of two on either side.
INTS = [integer(bits) for bits in (1, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256)]
FLOAT, DOUBLE = Type("f32", "float", 32), Type("f64", "double", 64)
FLOATS = [Type("f16", "half", 16), Type("bf16", "bfloat", 16), FLOAT, DOUBLE]
FLOATS += [Type("f80", "x86_fp80", 80), Type("f128", "fp128", 128)]
POINTER = Type("ptr", "ptr", 0)
# Aggregates whose size is a power of two, and the others.
AGGREGATES = [Type("agg", "[4 x i32]", 128), Type("odd", "[3 x i32]", 96)]
SCALARS = [*INTS, *FLOATS, POINTER, *AGGREGATES]

LANES = [integer(bits) for bits in (8, 16, 32, 64)] + [FLOAT, DOUBLE]
VECTORS = [integer(1).of(lanes) for lanes in (2, 4, 8, 16)]
VECTORS += [lane.of(n) for lane in LANES for n in (2, 4, 8, 16, 32, 64) if lane.of(n).bits <= 512]


@dataclass(frozen=True)
class Probe:
    """Code in which `%r` is priced. `%a`, `%b` and `%c` are unknown values of the column's type."""

    row: str
    column: Type
    code: str


def integer_operations(ty: Type) -> Iterator[tuple[str, str]]:
    a, b, c = (f"{ty} %{name}" for name in "abc")
    for op in "add sub and or xor mul udiv sdiv urem srem shl lshr ashr".split():
        yield op, f"%r = {op} {a}, %b"
    for op in "mul udiv sdiv urem srem".split():
        for kind, number in {"": 7, " power": 8, " negated-power": -8}.items():
            yield f"{op} constant{kind}", f"%r = {op} {a}, {ty.constant(number)}"
    for op in "shl lshr ashr".split():
        shift = f"%r = {op} {a}, {ty.constant(3)}"
        yield f"{op} constant", shift
        yield f"{op} constant fused", f"{shift}\n%u = add {b}, %r"
    for predicate in "eq ne sgt sge ugt uge".split():
        compare = f"%r = icmp {predicate} {ty}"
        yield f"icmp {predicate}", f"{compare} %a, %b"
        yield f"icmp {predicate} constant", f"{compare} %a, {ty.constant(7)}"
    yield "icmp", f"%r = icmp eq {a}, %b"

    def call(name: str, *arguments: str, result: str = str(ty)) -> str:
        return f"%r = call {result} @llvm.{name}({', '.join(arguments)})"

    for name in ["ctpop", "bitreverse"] + ["bswap"] * (ty.scalar_bits % 16 == 0):
        yield name, call(name, a)
    for name in "ctlz cttz abs".split():
        yield name, call(name, a, "i1 false")
        yield f"{name} poison", call(name, a, "i1 true")
    for name in "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat".split():
        yield name, call(name, a, b)
    for name in "fshl fshr".split():
        for kind, low in {"": b, " rotate": a}.items():
            yield name + kind, call(name, a, low, c)
            yield f"{name}{kind} constant", call(name, a, low, f"{ty} {ty.constant(3)}")
    if ty.lanes:
        for name in "add and or xor umin umax smin smax".split():
            yield f"vector.reduce.{name}", call(f"vector.reduce.{name}", a, result=ty.scalar)
        return
    for name in "ucmp scmp".split():
        yield name, call(name, a, b, result="i8")
    for name in (f"{sign}{op}.with.overflow" for op in ("add", "sub", "mul") for sign in "us"):
        yield name, call(name, a, b, result=f"{{ {ty}, i1 }}")


def float_operations(ty: Type) -> Iterator[tuple[str, str]]:
    for op in "fadd fsub fmul fdiv frem".split():
        yield op, f"%r = {op} {ty} %a, %b"
    yield "fneg", f"%r = fneg {ty} %a"
    yield "fcmp", f"%r = fcmp oeq {ty} %a, %b"
    for predicate in "ogt oge olt ole one ord uno ueq ugt uge ult ule une".split():
        yield f"fcmp {predicate}", f"%r = fcmp {predicate} {ty} %a, %b"

    rounding = "floor ceil trunc rint nearbyint round roundeven"
    library = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10"
    extremes = "minnum maxnum minimum maximum minimumnum maximumnum"
    a = f"{ty} %a"
    calls = [
        (f"fabs sqrt canonicalize {rounding} {'' if ty.lanes else library}", str(ty), a),
        (f"copysign {extremes}", str(ty), f"{a}, {ty} %b"),
        ("fma fmuladd", str(ty), f"{a}, {ty} %b, {ty} %c"),
    ]
    if not ty.lanes:
        calls += [
            ("pow atan2", str(ty), f"{a}, {ty} %b"),
            ("powi ldexp", str(ty), f"{a}, i32 %i"),
            ("frexp", f"{{ {ty}, i32 }}", a),
            ("modf sincos", f"{{ {ty}, {ty} }}", a),
            ("is.fpclass", "i1", f"{a}, i32 516"),
            ("fptosi.sat fptoui.sat", "i32", a),
            ("lrint llrint lround llround", "i64", a),
        ]
    for names, result, arguments in calls:
        for name in names.split():
            yield name, f"%r = call {result} @llvm.{name}({arguments})"


def casts(ty: Type) -> Iterator[tuple[str, str]]:
    """A cast is named for its result, or for a lane of that."""
    ints, floats = ([integer(1), *LANES[:4]], LANES[4:]) if ty.lanes else (INTS, FLOATS)
    kinds: list[tuple[str, list[Type]]] = []

    def wider(types: list[Type]) -> list[Type]:
        return [to for to in types if to.scalar_bits > ty.scalar_bits]

    def narrower(types: list[Type]) -> list[Type]:
        return [to for to in types if to.scalar_bits < ty.scalar_bits]

    if ty.of(0) in INTS:
        kinds = [("zext sext", wider(ints)), ("trunc", narrower(ints)), ("sitofp uitofp", floats)]
        kinds += [] if ty.lanes else [("inttoptr", [POINTER])]
    elif ty.of(0) in FLOATS:
        kinds = [("fpext", wider(floats)), ("fptrunc", narrower(floats)), ("fptosi fptoui", ints)]
    elif ty == POINTER:
        kinds = [("ptrtoint", ints)]
    for op, to in ((op, to) for ops, types in kinds for op in ops.split() for to in types):
        row, result = f"{op} {to.name}", to.of(ty.lanes)
        # The user keeps an extension from counting as folded into all of none.
        users = {"": f"%u = freeze {result} %r"}
        if op in ("zext", "sext") and not ty.lanes:
            users[" scaled"] = f"%u = shl {result} %r, 1"
        for kind, user in users.items():
            yield row + kind, f"%r = {op} {ty} %a to {result}\n{user}"
            if not ty.lanes or op in ("zext", "sext"):
                load = f"%l = load {ty}, ptr %p"
                yield f"{row} loaded{kind}", f"{load}\n%r = {op} {ty} %l to {result}\n{user}"

    alike = [to for to in INTS + FLOATS + VECTORS[::-1] if to.bits == ty.bits and to != ty]
    if ty not in AGGREGATES:
        for name, to in {"vector" if to.lanes else to.name: to for to in alike[::-1]}.items():
            yield f"bitcast {name}", f"%r = bitcast {ty} %a to {to}"


def lane_operations(ty: Type) -> Iterator[tuple[str, str]]:
    yield "select lanes", f"%m = freeze <{ty.lanes} x i1> poison\n" + select(ty, ty.lanes)
    compare = "fcmp olt" if ty.of(0) in FLOATS else "icmp sgt"
    yield "select lanes compared", f"%m = {compare} {ty} %a, %b\n" + select(ty, ty.lanes)
    lane = f"%e = freeze {ty.scalar} poison\n"
    for kind, index in {"": "1", " first": "0", " variable": "%i"}.items():
        yield f"extractelement{kind}", f"%r = extractelement {ty} %a, i32 {index}"
        insert = f"%r = insertelement {ty} %a, {ty.scalar} %e, i32 {index}"
        yield f"insertelement{kind}", lane + insert
    fresh = f"%r = insertelement {ty} poison, {ty.scalar} %e, i32 0"
    yield "insertelement first fresh", lane + fresh
    yield "insertelement first fresh loaded", f"%e = load {ty.scalar}, ptr %p\n{fresh}"
    mixed = [(5 * index + 1) % ty.lanes for index in range(ty.lanes)]
    masks = {
        "": ("%b", [lane + index % 2 * ty.lanes for index, lane in enumerate(mixed)]),
        " single": ("poison", mixed),
        " single splat": ("poison", [0] * ty.lanes),
    }
    for kind, (second, mask) in masks.items():
        listed = f"<{ty.lanes} x i32> <{', '.join(f'i32 {lane}' for lane in mask)}>"
        yield f"shufflevector{kind}", f"%r = shufflevector {ty} %a, {ty} {second}, {listed}"


def select(ty: Type, lanes: int = 0) -> str:
    condition = f"<{lanes} x i1> %m" if lanes else "i1 %t"
    return f"%r = select {condition}, {ty} %a, {ty} %b"


def operations(ty: Type) -> Iterator[tuple[str, str]]:
    yield "select", select(ty)
    yield "load", f"%r = load {ty}, ptr %p"
    if ty.of(0) in INTS:
        yield from integer_operations(ty)
    elif ty.of(0) in FLOATS:
        yield from float_operations(ty)
    elif ty == POINTER:
        yield "icmp", "%r = icmp eq ptr %a, %b"
    yield from casts(ty)
    if ty.lanes:
        yield from lane_operations(ty)


# An address starts from a register, from a symbol in this image, or from one that may be elsewhere.
BASES = {"register": "%p", "local": "@local", "global": "@global"}
GLOBALS = "@local = external dso_local global i8\n@global = external global i8\n"
# How far an instruction's offset may reach, in units of some size.
REACHES = [1, 31, 127, 255, 256, 1023, 2047, 2048, 4095, 2**24 - 1, 2**31 - 1, 2**31]


def addresses(ty: Type) -> Iterator[tuple[str, str]]:
    """Of an access to a `ty`. The rows `reach … N` each try one distance."""
    if ty == POINTER:  # It is reached like an integer of its size.
        return
    size = -(-ty.bits // 8)

    def access(base: str, scale: int, offset: int) -> str:
        source, index = (f"[{scale} x i8]", "%i") if scale else ("[1 x i8]", "0")
        gep = f"%r = getelementptr {source}, ptr {base}, i32 {index}, i64 {offset}"
        return f"{gep}\n%u = load {ty}, ptr %r"

    scales = {str(scale): scale for scale in (1, 2, 3, 4, 5, 8, 9)} | {"power": 128}
    for name, base in BASES.items():
        # What a symbol allows does not depend on the access.
        if name != "register" and ty.name not in ("i16", "i32", "v4i32"):
            continue
        yield f"getelementptr {name} offset", access(base, 0, 0)
        for kind, scale in (scales | {"size": size} if name == "register" else scales).items():
            yield f"getelementptr {name} index {kind}", access(base, scale, 0)
            yield f"getelementptr {name} index {kind} offset", access(base, scale, size)
        for way, sign in {"up": 1, "down": -1}.items():
            for kind, unit in {"": 1, " words": 4, " elements": size}.items():
                for count in REACHES:
                    yield f"reach {name} {way}{kind} {count}", access(base, 0, sign * count * unit)


def probes(types: list[Type]) -> list[Probe]:
    return [
        Probe(f"llvm.{row}" if "@llvm." in code else row, ty, code)
        for ty in types
        for row, code in [*operations(ty), *addresses(ty)]
    ]
