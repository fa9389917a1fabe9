#!/usr/bin/env python3
"""Print a real module with small random changes, to reach the cases that compilers rarely emit.

    mutate.py MODULE [--seed N] [--rate SHARE] > mutant.ll

The mutant is valid IR, but it is not meant to be run: only to be given to `cfglens compare`.
"""

import argparse
import random
import re
import subprocess
import sys
from collections.abc import Callable

VALUE = r'(?:%[-\w$.]+|%"[^"]*"|-?\d+|true|false)'
LABEL = r'label (?:%[-\w$.]+|%"[^"]*")'
PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
NUMBERS = ["0", "0", "1", "1", "-1", "2", "3", "7", "64", "undef", "poison"]
WEIGHTS = [0, 1, 1, 7, 99, 2000, 2**31 - 1, 2**32 - 1]
OPERATIONS = [
    "add",
    "add nsw",
    "add nuw",
    "sub",
    "mul",
    "and",
    "or",
    "or disjoint",
    "xor",
    "shl",
    "lshr",
    "udiv",
]

HINTS = [", !llvm.loop !900000", ", !llvm.loop !900001", ', !annotation !{!"note"}']
LOOPS = '!900000 = distinct !{!900000}\n!900001 = distinct !{!900001, !{!"llvm.loop.mustprogress"}}'

Mutation = Callable[[re.Match[str]], str]


def weighed(line: str, count: int) -> str:
    weights = "".join(f", i32 {random.choice(WEIGHTS)}" for _ in range(count))
    origin = random.choice(["", "", ', !"expected"'])
    return re.sub(r", !prof !\d+", "", line) + f', !prof !{{!"branch_weights"{origin}{weights}}}'


def operand(choices: list[str]) -> Mutation:
    return lambda match: match[1] + random.choice(choices)


# A pattern, and what takes the place of its match. A switch counts as one line.
MUTATIONS: list[tuple[str, Mutation]] = [
    (r"(= icmp )(?:samesign )?\w+", operand(PREDICATES)),
    (r"(= icmp )(?!samesign)", operand(["samesign "])),
    (rf"(= icmp [a-z ]+ i\d\d+ {VALUE}, ){VALUE}", operand(NUMBERS)),
    (r"(= )(?:add|sub|mul|and|or|xor|shl)(?: nuw| nsw| disjoint)*(?= i\d)", operand(OPERATIONS)),
    (
        rf"(= (?:add|sub|mul|and|or|xor|shl|lshr|.div)[a-z ]* i\d\d+ {VALUE}, ){VALUE}",
        operand(NUMBERS),
    ),
    (rf"(  br i1 ){VALUE}", operand(["true", "false", "undef"])),
    (rf"({LABEL}), ({LABEL})", lambda match: f"{match[2]}, {match[1]}"),
    (r"  br i1 .*", lambda match: weighed(match[0], 2)),
    (r"  br i1 .*\w$", lambda match: match[0] + ", !unpredictable !{}"),
    (r"(?s)^  (?:br|switch) (?!.*!llvm.loop).*", lambda match: match[0] + random.choice(HINTS)),
    (rf"(  switch i\d\d+ ){VALUE}", operand(NUMBERS)),
    (r"(?s)  switch .*", lambda match: weighed(match[0], len(re.findall(LABEL, match[0])))),
    (r"(= load|  store) (?!volatile|atomic)", lambda match: f"{match[1]} volatile "),
    (rf"(  store [^,]*, ptr ){VALUE}", operand(["null", "undef"])),
    (rf"(  ret i\d\d+ ){VALUE}", operand(NUMBERS)),
    (r"^  ret .*", lambda _: "  unreachable"),
    (r"^  (?:store|call void) .*", lambda _: ""),
]


def mutate_phi(line: str, type_name: str) -> str:
    """Parallel edges must bring the same value, so all entries for one block change together."""
    choices = {"i1": ["true", "false", "undef", "poison"], "ptr": ["null", "undef", "poison"]}
    block = random.choice(re.findall(r', (%[-\w$.]+|%"[^"]*") \]', line))
    value = random.choice(choices.get(type_name, NUMBERS))
    return re.sub(rf"\[ [^\[\]]*, {re.escape(block)} \]", lambda _: f"[ {value}, {block} ]", line)


def mutate(line: str) -> str:
    if phi := re.search(r"= phi (i\d+|ptr) \[ [^(]*$", line):
        return mutate_phi(line, phi[1])
    fitting = [row for row in MUTATIONS if re.search(row[0], line)]
    if not fitting:
        return line
    pattern, replacement = random.choice(fitting)
    return re.sub(pattern, replacement, line, count=1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("module")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--rate", type=float, default=0.1, help="the share of instructions to change"
    )
    parser.add_argument("--opt", default="opt-22")
    options = parser.parse_args()
    random.seed(options.seed)
    text = subprocess.check_output([options.opt, "-S", options.module], text=True)
    for line in re.split(r"\n(?!    i\d|  \])", text):
        is_chosen = line.startswith("  ") and random.random() < options.rate
        sys.stdout.write((mutate(line) if is_chosen else line) + "\n")
    print(LOOPS)


if __name__ == "__main__":
    main()
