#!/usr/bin/env python3
"""Prints how often `cfglens info --json` agrees with opt's printers, for docs/structure.md.

A function agrees with a printer if every fact that it prints is the same. The status is 1 if any
does not.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Function = dict[str, Any]
Facts = set[tuple[object, ...]]

LABEL = r'%("[^"]*"|[-\w.$]+)'


def labels(text: str) -> list[str]:
    return [label.strip('"') for label in re.findall(LABEL, text)]


def printed_tree(lines: list[str]) -> Facts:
    """Each block with its parent, and the roots."""
    facts: Facts = set()
    path: list[str | None] = [None]
    for line in lines:
        if line.startswith("Roots:"):
            facts |= {("root", label) for label in labels(line)}
        elif node := re.match(r" *\[(\d+)\] (.*)", line):
            label = next(iter(labels(node[2])), None)
            path[int(node[1]) :] = [label]
            facts |= {("parent", label, path[-2])} if label is not None else set()
    return facts


def printed_frontiers(lines: list[str]) -> Facts:
    return {(block, member) for block, *members in map(labels, lines) for member in members}


def printed_loops(lines: list[str]) -> Facts:
    """Each block with the header and the depth of each loop that it is in."""
    facts: Facts = set()
    for line in lines:
        depth, blocks = int(re.findall(r"depth (\d+)", line)[0]), labels(line)
        facts |= {(block, blocks[0], depth) for block in blocks}
    return facts


def printed_cycles(lines: list[str]) -> Facts:
    """The same for cycles, and their entries. This printer neither marks nor quotes labels."""
    facts: Facts = set()
    for depth, inside, rest in re.findall(r"depth=(\d+): entries\((.*)\)(.*)", "\n".join(lines)):
        entries = [entry.removeprefix("%") for entry in inside.split()]
        others = [other.removeprefix("%") for other in rest.split()]
        facts |= {(block, entries[0], int(depth)) for block in entries + others}
        facts |= {(entry, entries[0]) for entry in entries}
    return facts


def our_dominators(f: Function) -> Facts:
    dead = set(f["unreachable_blocks"])
    live = [block for block in f["structure"] if block["label"] not in dead]
    return {("root", live[0]["label"])} | {("parent", it["label"], it["dominator"]) for it in live}


def our_post_dominators(f: Function) -> Facts:
    parents: Facts = {("parent", it["label"], it["post_dominator"]) for it in f["structure"]}
    return parents | {("root", label) for label in f["exits"]}


def our_frontiers(f: Function) -> Facts:
    return {(block["label"], member) for block in f["structure"] for member in block["frontier"]}


def memberships(f: Function, kind: str) -> Iterator[tuple[object, ...]]:
    by_header = {found["header"]: found for found in f[kind + "s"]}
    for block in f["structure"]:
        header = block[kind]
        while header is not None:
            yield block["label"], header, by_header[header]["depth"]
            header = by_header[header]["parent"]


def our_loops(f: Function) -> Facts:
    return set(memberships(f, "loop"))


def our_cycles(f: Function) -> Facts:
    entries = {(entry, cycle["header"]) for cycle in f["cycles"] for entry in cycle["entries"]}
    return set(memberships(f, "cycle")) | entries


PRINTERS: dict[str, tuple[Callable[[list[str]], Facts], Callable[[Function], Facts]]] = {
    "domtree": (printed_tree, our_dominators),
    "postdomtree": (printed_tree, our_post_dominators),
    "domfrontier": (printed_frontiers, our_frontiers),
    "loops": (printed_loops, our_loops),
    "cycles": (printed_cycles, our_cycles),
}


def sections(opt: str, printer: str, module: Path) -> list[list[str]]:
    """What the printer says of each function, in the module's order."""
    command = [opt, "-disable-output", f"-passes=print<{printer}>", str(module)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    parts = re.split(r"^\w+(?: info)? for function.*\n", text, flags=re.MULTILINE)
    return [part.splitlines() for part in parts[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cfglens")
    parser.add_argument("inputs", nargs="+", type=Path, help="modules, or folders of them")
    parser.add_argument("--opt", default="opt-22")
    args = parser.parse_args()
    modules = [
        module
        for path in args.inputs
        for module in (
            sorted([*path.glob("*.bc"), *path.glob("*.ll")]) if path.is_dir() else [path]
        )
    ]
    counts: Counter[str] = Counter()
    agreeing = dict.fromkeys(PRINTERS, 0)
    for module in modules:
        command = [args.cfglens, "info", "--json", str(module)]
        report = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        functions = json.loads(report)["functions"]
        for f in functions:
            counts["functions"] += 1
            counts["blocks"] += f["blocks"]
            counts["loops"] += len(f["loops"])
            counts["irreducible cycles"] += sum(len(it["entries"]) > 1 for it in f["cycles"])
            counts["endless loops"] += len(f["exits"]) - sum(
                not block["successors"] for block in f["structure"]
            )
        for printer, (theirs, ours) in PRINTERS.items():
            for f, lines in zip(functions, sections(args.opt, printer, module), strict=True):
                if difference := theirs(lines) ^ ours(f):
                    print(f"{module}: {f['name']}: {printer}: {difference}", file=sys.stderr)
                else:
                    agreeing[printer] += 1
    print(", ".join(f"{number} {noun}" for noun, number in counts.items()))
    for printer, number in agreeing.items():
        print(f"print<{printer}>: {number} of {counts['functions']} functions agree")
    sys.exit(any(number < counts["functions"] for number in agreeing.values()))


if __name__ == "__main__":
    main()
