#!/usr/bin/env python3
"""Print an LLVM IR module whose one function has a chosen control-flow shape.

Usage: shapes.py SHAPE N

Each shape stresses one kind of CFG rewrite, and its size is linear in N.
Run with --help to list the shapes. The output is deterministic.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator

HEADER = """\
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-\
i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @next(i32)
declare void @effect(i32)
declare i1 @test(i32)

define i32 @f(i32 %x) {
entry:"""


def value(i: int) -> int:
    """Return a constant that is distinct for each i and not linear in i."""
    mixed = (i + 1) * 2654435761 % 2**31
    return mixed ^ (mixed >> 15)


def return_phi(incoming: Iterable[tuple[object, str]]) -> Iterator[str]:
    """Yield an exit block that returns a phi of (value, block) pairs."""
    yield "exit:"
    yield "  %r = phi i32 " + ", ".join(f"[ {v}, %{b} ]" for v, b in incoming)
    yield "  ret i32 %r"


def chain(n: int) -> Iterator[str]:
    """a straight line of N blocks, one instruction each"""
    yield "  %v0 = add i32 %x, 1"
    for i in range(n):
        yield f"  br label %b{i}"
        yield f"b{i}:"
        yield f"  %v{i + 1} = xor i32 %v{i}, {value(i)}"
    yield f"  ret i32 %v{n}"


def forward(n: int) -> Iterator[str]:
    """a chain of N empty forwarding blocks into one phi"""
    yield "  %c = call i1 @test(i32 %x)"
    yield "  br i1 %c, label %b0, label %other"
    for i in range(n):
        yield f"b{i}:"
        yield f"  br label %b{i + 1}" if i + 1 < n else "  br label %exit"
    yield "other:"
    yield "  call void @effect(i32 0)"
    yield "  br label %exit"
    yield from return_phi([(1, f"b{n - 1}"), (2, "other")])


def diamonds(n: int) -> Iterator[str]:
    """a ladder of N diamonds, each of which can become a select"""
    yield "  %v0 = add i32 %x, 1"
    for i in range(n):
        yield f"  %c{i} = icmp slt i32 %v{i}, {value(i)}"
        yield f"  br i1 %c{i}, label %then{i}, label %else{i}"
        yield f"then{i}:"
        yield f"  %t{i} = add i32 %v{i}, {i + 1}"
        yield f"  br label %join{i}"
        yield f"else{i}:"
        yield f"  %e{i} = xor i32 %v{i}, {value(i)}"
        yield f"  br label %join{i}"
        yield f"join{i}:"
        yield f"  %v{i + 1} = phi i32 [ %t{i}, %then{i} ], [ %e{i}, %else{i} ]"
    yield f"  ret i32 %v{n}"


def elseif(n: int) -> Iterator[str]:
    """an else-if chain comparing one value with N constants"""
    for i in range(n):
        yield f"  %c{i} = icmp eq i32 %x, {i}"
        yield f"  br i1 %c{i}, label %then{i}, label %else{i}"
        yield f"then{i}:"
        yield f"  call void @effect(i32 {value(i)})"
        yield "  br label %exit"
        yield f"else{i}:"
    yield "  br label %exit"
    yield "exit:"
    yield "  ret i32 0"


def nested(n: int) -> Iterator[str]:
    """an else-if chain as clang emits it, with a join and a phi for each of its N levels"""
    for i in range(n):
        yield f"  %c{i} = call i1 @test(i32 {i})"
        yield f"  br i1 %c{i}, label %then{i}, label %else{i}"
        yield f"then{i}:"
        yield f"  call void @effect(i32 {value(i)})"
        yield f"  br label %join{i}"
        yield f"else{i}:"
    inner, source = "%x", f"else{n - 1}"
    for i in reversed(range(n)):
        yield f"  br label %join{i}"
        yield f"join{i}:"
        yield f"  %v{i} = phi i32 [ {value(i)}, %then{i} ], [ {inner}, %{source} ]"
        inner, source = f"%v{i}", f"join{i}"
    yield "  ret i32 %v0"


def lexer(n: int) -> Iterator[str]:
    """a generated scanner: N states, each a switch whose empty cases jump to other states"""
    yield "  br label %state0"
    for i in range(n):
        yield f"state{i}:"
        yield f"  %c{i} = call i32 @next(i32 {i})"
        cases = " ".join(f"i32 {k}, label %on{i}.{k}" for k in range(3))
        yield f"  switch i32 %c{i}, label %exit [ {cases} ]"
        for k, target in enumerate(((i + 1) % n, value(i) % n, value(i + n) % n)):
            yield f"on{i}.{k}:"
            yield f"  br label %state{target}"
    yield "exit:"
    yield "  ret i32 0"


def switch(n: int) -> Iterator[str]:
    """a switch with N empty cases into one phi"""
    yield "  switch i32 %x, label %exit ["
    for i in range(n):
        yield f"    i32 {i}, label %case{i}"
    yield "  ]"
    for i in range(n):
        yield f"case{i}:"
        yield "  br label %exit"
    yield from return_phi([(0, "entry"), *((value(i), f"case{i}") for i in range(n))])


def returns(n: int) -> Iterator[str]:
    """N early returns, each behind its own opaque test"""
    for i in range(n):
        yield f"  %c{i} = call i1 @test(i32 {i})"
        yield f"  br i1 %c{i}, label %ret{i}, label %next{i}"
        yield f"ret{i}:"
        yield f"  ret i32 {value(i)}"
        yield f"next{i}:"
    yield "  ret i32 0"


def unreachable(n: int) -> Iterator[str]:
    """N unreachable predecessors of one phi"""
    yield "  br label %exit"
    for i in range(n):
        yield f"dead{i}:"
        yield "  br label %exit"
    yield from return_phi([("%x", "entry"), *((value(i), f"dead{i}") for i in range(n))])


def loops(n: int) -> Iterator[str]:
    """while loops nested N deep, each with an empty latch"""
    yield "  br label %head0"
    for i in range(n):
        inside = f"head{i + 1}" if i + 1 < n else f"latch{i}"
        outside = f"latch{i - 1}" if i else "exit"
        yield f"head{i}:"
        yield f"  %c{i} = call i1 @test(i32 {i})"
        yield f"  br i1 %c{i}, label %{inside}, label %{outside}"
    for i in reversed(range(n)):
        yield f"latch{i}:"
        yield f"  br label %head{i}"
    yield "exit:"
    yield "  ret i32 0"


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    shape.__name__: shape
    for shape in (
        chain,
        forward,
        diamonds,
        elseif,
        nested,
        lexer,
        switch,
        returns,
        unreachable,
        loops,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Print LLVM IR with a chosen control-flow shape.",
        epilog="shapes:\n" + "\n".join(f"  {k:<12} {v.__doc__}" for k, v in SHAPES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("shape", metavar="SHAPE", choices=SHAPES, help="one of the shapes below")
    parser.add_argument("n", metavar="N", type=int, help="size, at least 1")
    args = parser.parse_args()
    if args.n < 1:
        parser.error("N must be at least 1")
    sys.stdout.write("\n".join([HEADER, *SHAPES[args.shape](args.n), "}\n"]))


if __name__ == "__main__":
    main()
