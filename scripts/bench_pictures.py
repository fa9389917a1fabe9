#!/usr/bin/env python3
"""Measure cfglens's pictures against opt and Graphviz, and print a Markdown table.

CORPUS is a folder that scripts/corpus.sh has filled. Times are CPU seconds,
so they compare the two sides on the same cores. With PNG, a run takes minutes.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LLVM = os.environ.get("LLVM", "22")
OPT = f"opt-{LLVM}"
Command = Sequence[str | Path]


def run(command: Command) -> str:
    """Run a command and return its standard output."""
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def cpu_seconds(commands: Sequence[Command]) -> float:
    """Run commands on all cores and return the CPU time that they took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, commands))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def dot_cfg(module: Path, passes: str, prefix: Path) -> Command:
    """Return the command with which opt writes a module's graphs."""
    flags = [f"-passes={passes}", f"-cfg-dot-filename-prefix={prefix}", "-disable-output"]
    return [OPT, *flags, module]


def ratio_row(name: str, ours: float, theirs: float) -> str:
    """Return a table row for two times."""
    return f"| {name} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.0f} times faster |"


def all_pictures(cfglens: Path, module: Path, kind: str, folder: Path) -> str:
    """Time `draw` against opt and dot, which make only before and after."""
    ours = cpu_seconds([[cfglens, "draw", module, "-T", kind, "-o", folder / "ours"]])
    stages = {"before": "dot-cfg", "after": "simplifycfg,dot-cfg"}
    theirs = cpu_seconds([dot_cfg(module, passes, folder / it) for it, passes in stages.items()])
    graphs = sorted(folder.glob("*.dot"))
    theirs += cpu_seconds([["dot", f"-T{kind}", "-O", graph] for graph in graphs])
    written = len(list((folder / "ours").iterdir()))
    name = f"{module.name} as {kind.upper()} ({written} pictures against {len(graphs)})"
    return ratio_row(name, ours, theirs)


def largest_function(cfglens: Path, corpus: Path, folder: Path) -> list[str]:
    """Measure the layout of load_jpeg_image with its callees inlined."""
    name, whole, module = "load_jpeg_image", folder / "whole.bc", folder / "large.bc"
    inline = ["-passes=cgscc(inline)", "-inline-threshold=1000"]
    run([OPT, *inline, corpus / "stb_image.ssa.bc", "-o", whole])
    run([f"llvm-extract-{LLVM}", f"-func={name}", whole, "-o", module])
    (ours,) = json.loads(run([cfglens, "measure-layout", module]))["functions"]
    run(dot_cfg(module, "dot-cfg", folder / "large"))
    theirs = cpu_seconds([["dot", "-Tplain", folder / f"large.{name}.dot"]])
    return [
        ratio_row(f"layout of {ours['blocks']:,} blocks", ours["layout_seconds"], theirs),
        jump_row("the entry", ours["jumped"]),
        jump_row("the block in focus", ours["jumped_from_focus"]),
    ]


def jump_row(origin: str, shares: list[float]) -> str:
    return (
        f"| blocks that jump from {origin} in each of its {len(shares)} steps | "
        f"mean {statistics.mean(shares):.1%}, median {statistics.median(shares):.1%}, "
        f"worst {max(shares):.0%} | | |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", metavar="CORPUS", type=Path)
    parser.add_argument("--cfglens", type=Path, default=Path("target/release/cfglens"))
    parser.add_argument("--only", choices=["svg", "png", "layout"], help="just this part")
    args = parser.parse_args()
    print("| | cfglens | `opt` and `dot` | |\n|---|---|---|---|")
    for part in [args.only] if args.only else ["svg", "png", "layout"]:
        with tempfile.TemporaryDirectory() as folder:
            if part == "layout":
                rows = largest_function(args.cfglens, args.corpus, Path(folder))
            else:
                module = args.corpus / "stb_image.raw.bc"
                rows = [all_pictures(args.cfglens, module, part, Path(folder))]
            print("\n".join(rows), flush=True)


if __name__ == "__main__":
    main()
