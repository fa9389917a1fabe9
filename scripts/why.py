#!/usr/bin/env python3
"""Measure `cfglens why` against clang: on which lines there are jumps, and how long one line takes.

why.py CFGLENS FILE.c... [--speed] [-- CLANG_FLAG...]
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

JUMP = re.compile(r"\t(j(?!mp)[a-z]+\t|(notrack\s+)?jmpq?\t\*(?!.*TAILCALL))")


def lines_with_jumps(source: Path, flags: list[str]) -> set[int]:
    """As clang's own x86 assembly has them."""
    command = ["clang-22", "-O2", "-w", "-gline-tables-only", "-S", "-o", "-", *flags, str(source)]
    names: dict[str, str] = {}
    lines, line = set(), 0
    for text in subprocess.check_output(command, text=True).splitlines():
        if found := re.match(r'\t\.file\t(\d+) (?:"[^"]*" )?"([^"]*)"', text):
            names[found[1]] = Path(found[2]).name
        elif found := re.match(r"\t\.loc\t(\d+) (\d+)", text):
            line = int(found[2]) if names[found[1]] == source.name else 0
        elif line and JUMP.match(text):
            lines.add(line)
    return lines


def why(binary: str, place: str, flags: list[str]) -> list[str]:
    return [binary, "why", place, "--json", "--no-remedies", "--no-project", "--", *flags]


def seconds(command: list[str]) -> tuple[float, float]:
    """Elapsed and CPU time, the best of three."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    runs = []
    for _ in range(3):
        start, used = time.perf_counter(), cpu()
        subprocess.run(command, check=True, capture_output=True)
        runs.append((time.perf_counter() - start, cpu() - used))
    return min(run[0] for run in runs), min(run[1] for run in runs)


def report_speed(binary: str, source: Path, flags: list[str]) -> None:
    lines = sorted(lines_with_jumps(source, flags))
    clang = seconds(["clang-22", "-O2", "-w", "-c", "-o", "/dev/null", *flags, str(source)])
    for line in lines[len(lines) // 10 :: len(lines) // 5 + 1]:
        ours = seconds(why(binary, f"{source}:{line}", flags))
        elapsed, cpu = ours[0] / clang[0], ours[1] / clang[1]
        print(f"{source.name}:{line}: {elapsed:.1f} times as long, {cpu:.1f} times the CPU")


def main() -> None:
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cfglens")
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--speed", action="store_true")
    options, flags = parser.parse_args(sys.argv[1:cut]), sys.argv[cut + 1 :]
    totals: Counter[str] = Counter()
    for source in options.sources:
        if options.speed:
            report_speed(options.cfglens, source, flags)
            continue
        answer = subprocess.check_output(
            why(options.cfglens, str(source), flags), stderr=subprocess.DEVNULL
        )
        branches: list[dict[str, Any]] = json.loads(answer)["branches"]
        theirs, ours = (
            lines_with_jumps(source, flags),
            {it["line"] for it in branches if it["jumps"]},
        )
        lines = theirs | {it["line"] for it in branches}
        totals.update({"lines": len(lines), "agree": len(lines - (theirs ^ ours))})
        totals.update(it["fate"] for it in branches)
        totals["jumps with no reason"] += sum(
            bool(it["jumps"]) and not it["reason"] for it in branches
        )
        totals["cannot tell why"] += sum(it["reason"].startswith("Cannot tell") for it in branches)
        print(f"{source}: differs on lines {sorted(theirs ^ ours)}")
    print(", ".join(f"{name} {count}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
