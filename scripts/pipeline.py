#!/usr/bin/env python3
"""Measures `cfglens pipeline` on a corpus made by corpus.sh.

pipeline.py steps CFGLENS CORPUS    the share of -O2's simplifycfg runs that we reproduce
pipeline.py speed CFGLENS CORPUS    the time of two pages, against plain `opt -O2`
pipeline.py stages CFGLENS CORPUS   how often the stages of --skip end as plain -O2 does
pipeline.py codegen CFGLENS FILE.c -f NAME    the time of --codegen, against `clang -O2 -c`
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

OPT = os.environ.get("CFGLENS_OPT", "opt-22")
SAMPLE = 100
# No C compiler emits what this rule needs.
IDLE_RULE = "widen-guard-branch"


def ask(cfglens: str, *arguments: str | Path) -> list[dict[str, Any]]:
    output = subprocess.run([cfglens, *arguments, "--json"], check=True, stdout=subprocess.PIPE)
    functions: list[dict[str, Any]] = json.loads(output.stdout)["functions"]
    return functions


def sample(cfglens: str, corpus: Path, seed: int) -> dict[Path, list[str]]:
    """Functions with a branch, dealt out evenly over the modules that the front ends made."""
    chance = random.Random(seed)
    decks = {}
    for module in sorted(corpus.glob("*.raw.bc")):
        names = [it["name"] for it in ask(cfglens, "info", module) if it["blocks"] > 1]
        decks[module] = chance.sample(names, len(names))
    chosen = defaultdict(list)
    dealt = [(at, module, name) for module, deck in decks.items() for at, name in enumerate(deck)]
    for _, module, name in sorted(dealt)[:SAMPLE]:
        chosen[module].append(name)
    return chosen


def steps(cfglens: str, corpus: Path, seed: int) -> None:
    counts: Counter[str] = Counter()
    chosen = sample(cfglens, corpus, seed)

    def watch(module: Path) -> list[dict[str, Any]]:
        return ask(cfglens, "pipeline", module, *(f"--function={it}" for it in chosen[module]))

    for module, functions in zip(chosen, ThreadPoolExecutor().map(watch, chosen), strict=True):
        for function in functions:
            for run in function["simplifycfg"]:
                agreement = run["agreement"] or "failed"
                counts[agreement] += 1
                if agreement not in ("unchanged", "same-ir"):
                    print(module.name, function["name"], run["pass"], agreement, file=sys.stderr)
                    print(run["error"] or json.dumps(run["differences"][:1]), file=sys.stderr)

    def row(title: str, idle: int) -> None:
        runs = counts.total() - counts["unchanged"] + idle
        same_ir = idle + counts["same-ir"]
        shares = (f"{100 * n / runs:.1f}% ({n})" for n in (same_ir + counts["same-graph"], same_ir))
        print(f"| {title} | {runs} | {' | '.join(shares)} |")

    print("| Runs | Count | Same graph | Same IR |\n|---|--:|--:|--:|")
    row("all", counts["unchanged"])
    row("those where either side changes something", 0)


def measure(*command: str | Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds of all its processes, and the megabytes of the largest one."""
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def speed(cfglens: str, corpus: Path) -> None:
    module = corpus / "stb_image.raw.bc"
    largest = max(ask(cfglens, "info", module), key=lambda it: int(it["blocks"]))["name"]
    base_wall, base_cpu, _ = measure(OPT, "-O2", module, "-o", os.devnull)
    print(f"`opt -O2`: {base_wall:.1f} s, {base_cpu:.1f} s of CPU\n")
    print("| Page | Wall time | CPU time | Memory | File |\n|---|--:|--:|--:|--:|")
    cases = {
        f"`{largest}`, the largest function, with our steps": ["-f", largest],
        "all functions, passes only": [],
    }
    for title, arguments in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.html")
            wall, cpu, memory = measure(cfglens, "pipeline", module, *arguments, "-o", page)
            ratios = f"{wall / base_wall:.1f} times | {cpu / base_cpu:.1f} times"
            print(f"| {title} | {ratios} | {memory} MB | {page.stat().st_size / 1e6:.1f} MB |")


def stages(cfglens: str, corpus: Path) -> None:
    counts: Counter[str] = Counter()
    for module in sorted(corpus.glob("*.raw.bc")):
        with tempfile.TemporaryDirectory() as folder:
            whole, staged = Path(folder, "whole.bc"), Path(folder, "staged.bc")
            subprocess.run([OPT, "-O2", module, "-o", whole], check=True)
            first = ask(cfglens, "info", module)[0]["name"]
            flags = ["-f", first, "--no-steps", "--skip", IDLE_RULE]
            ask(cfglens, "pipeline", module, *flags, "--emit", staged)
            for it in ask(cfglens, "diff", whole, staged, "-o", Path(folder, "diff.html")):
                counts["same" if it["only_names"] else it["change"] or "same"] += 1
    print(f"{counts['same']} of {counts.total()} functions end the same but for names: {counts}")


def codegen(cfglens: str, source: Path, function: str) -> None:
    base_wall, base_cpu, _ = measure("clang-22", "-O2", "-c", source, "-o", os.devnull)
    wall, cpu, _ = measure(cfglens, "pipeline", source, "-f", function, "--codegen")
    print(f"`clang -O2 -c`: {base_wall:.1f} s, {base_cpu:.1f} s of CPU")
    print(f"cfglens: {wall / base_wall:.1f} times the time, {cpu / base_cpu:.1f} times the CPU")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["steps", "speed", "stages", "codegen"])
    parser.add_argument("cfglens")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("-f", "--function", help="for codegen")
    arguments = parser.parse_args()
    if arguments.what == "steps":
        steps(arguments.cfglens, arguments.corpus, arguments.seed)
    elif arguments.what == "stages":
        stages(arguments.cfglens, arguments.corpus)
    elif arguments.what == "codegen":
        codegen(arguments.cfglens, arguments.corpus, arguments.function)
    else:
        speed(arguments.cfglens, arguments.corpus)


if __name__ == "__main__":
    main()
