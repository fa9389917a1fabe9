"""What no cost shows of a target, told by what SimplifyCFG makes of small functions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from probes import FLOATS, INTS, Type, integer
from table import Cells

PASS = (
    "-passes=simplifycfg<switch-to-lookup;hoist-common-insts;speculate-unpredictables;"
    "hoist-loads-stores-with-cond-faulting>"
)
# With no native widths, only a type that is legal for the target makes a lookup table.
LAYOUT = 'target datalayout = "e"\n'
# What an if may cost before the penalty is added.
BUDGET = 4


def lookup(ty: Type) -> str:
    entries = ["1", "0", "0", "1"]
    if ty in FLOATS:
        entries = [f"bitcast (i{ty.bits} {entry} to {ty})" for entry in entries]
    cases = " ".join(f"i32 {index}, label %c{index}" for index in range(4))
    arms = "".join(f"c{index}: br label %join\n" for index in range(4))
    inputs = ", ".join(f"[{entry}, %c{index}]" for index, entry in enumerate(entries))
    return f"""switch i32 %i, label %other [{cases}]
        {arms} other: call void @other() ret void
        join: %r = phi {ty} {inputs} store {ty} %r, ptr %p ret void"""


def triangle(length: int) -> str:
    """An unpredictable if with `length` additions: a tree, as a chain may be only so deep."""
    names = [f"%s{n}" for n in range(length)]
    sums = "".join(
        f"{name} = add i32 {', '.join((names[2 * n + 1 : 2 * n + 3] + ['%i', '%i'])[:2])}\n"
        for n, name in reversed(list(enumerate(names)))
    )
    return f"""entry: br i1 %t, label %join, label %arm, !unpredictable !{{}}
        arm: {sums} br label %join
        join: %r = phi i32 [%s0, %arm], [0, %entry] store i32 %r, ptr %p ret void"""


def product(ty: Type, flags: str) -> str:
    def arm(name: str, op: str) -> str:
        return f"""{name}: %m{name} = fmul {flags} {ty} %a, %a
            %s{name} = {op} {flags} {ty} %m{name}, %a
            call void @{name}({ty} %s{name}) ret void\n"""

    return "br i1 %t, label %one, label %other\n" + arm("one", "fadd") + arm("other", "fsub")


def store(ty: Type) -> str:
    return f"""br i1 %t, label %arm, label %join
        arm: store {ty} %a, ptr %p br label %join
        join: ret void"""


class Question(NamedTuple):
    """A cell gets the greatest figure whose code comes out with the pattern in it."""

    row: str
    figure: int
    code: str
    pattern: str


def questions(ty: Type) -> Iterator[Question]:
    if ty in INTS + FLOATS:
        yield Question("legal", 1, lookup(ty), "switch.table")
        yield Question("conditional-access", 1, store(ty), "masked.store")
    if ty.of(0) in FLOATS:
        yield Question("fuses", 1, product(ty, ""), "fmul.*fmul")
        yield Question("fuses contract", 1, product(ty, "contract"), "fmul.*fmul")
    if ty == integer(32):
        for penalty in range(24):
            yield Question("mispredict-penalty", penalty, triangle(BUDGET + penalty), "select")


class Questionnaire:
    def __init__(self, types: list[Type]) -> None:
        self.asked = [(ty, question) for ty in types for question in questions(ty)]
        self.functions = f"{LAYOUT}declare void @one()\ndeclare void @other()\n" + "".join(
            f"define void @f{number}({ty} %a, ptr %p, i32 %i, i1 %t) #0 {{\n{question.code}\n}}\n"
            for number, (ty, question) in enumerate(self.asked)
        )

    def answers(self, simplified: str) -> Cells:
        bodies = re.findall(r"^define .*?^}", simplified, re.M | re.S)
        cells: Cells = {}
        for (ty, (row, figure, _, pattern)), body in zip(self.asked, bodies, strict=True):
            found = figure if re.search(pattern, body, re.S) else 0
            cells[row, ty.name] = max(found, cells.get((row, ty.name), 0))
        return cells
