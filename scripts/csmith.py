#!/usr/bin/env python3
"""Differential execution: random C programs must print the same checksum after cfglens as before.

Each program from csmith is run with lli as clang emits it, and again after `cfglens simplify` in
each setting, on raw IR and after sroa. Programs that hardly branch, or that run for over a second,
are replaced by others. The exit status is 1 if there was a difference.

With --interpret it is `cfglens run` that must compute lli's checksum: on raw IR, after sroa and
after -O2.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LATE_9 = "forward-switch-cond;switch-to-lookup;no-keep-loops;sink-common-insts"
LATE_22 = f"{LATE_9};switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts"
SETTINGS = [
    ["--profile", "basic"],
    ["--profile", "llvm22"],
    ["--profile", "llvm22", "--options", LATE_22],
    ["--profile", "llvm9"],
    ["--profile", "llvm9", "--options", LATE_9],
]
# Short expressions and small arrays: the time should go into control flow.
CSMITH = "csmith --concise --max-funcs 4 --max-expr-complexity 4 --max-array-dim 2".split()
CLANG = "clang-22 -w -I/usr/include/csmith -O1 -Xclang -disable-llvm-passes -c -emit-llvm".split()
LLI = "lli-22 -O0 --jit-kind=mcjit".split()
MIN_BRANCHES = 5
# Starting LLVM costs as much as running a program, so programs are linked and tested in batches.
BATCH = 20


@dataclass(frozen=True)
class Program:
    seed: int
    bitcode: Path
    checksum: str


def run(folder: Path, *command: str | Path, cpu_seconds: int = 600) -> tuple[bool, str]:
    """Return whether the command succeeded, and all that it printed."""
    done = subprocess.run(
        ["prlimit", "--core=0", f"--cpu={cpu_seconds}", *command],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    return done.returncode == 0, done.stdout


def must_run(folder: Path, *command: str | Path) -> None:
    succeeded, output = run(folder, *command)
    if not succeeded:
        sys.exit(f"{command[0]} failed: {output}")


def generate(folder: Path, seed: int, flags: list[str]) -> Program | None:
    source, bitcode = folder / f"{seed}.c", folder / f"{seed}.bc"
    must_run(folder, *CSMITH, *flags, "--seed", str(seed), "-o", source)
    code = source.read_text().partition("int main")[0]
    if code.count("if (") + code.count("for (") < MIN_BRANCHES:
        return None
    must_run(folder, *CLANG, f"-Dmain=main{seed}", source, "-o", bitcode)
    ended, checksum = run(folder, *LLI, f"--entry-function=main{seed}", bitcode, cpu_seconds=1)
    return Program(seed, bitcode, checksum.strip()) if ended else None


def link(folder: Path, programs: list[Program]) -> None:
    """Write raw.bc and sroa.bc, whose `main` runs each program in turn."""
    calls = "".join(f"int main{p.seed}(int, char **); main{p.seed}(1, 0);" for p in programs)
    unbuffered = "#include <stdio.h>\nint main(void) { setbuf(stdout, 0);"
    (folder / "main.c").write_text(f"{unbuffered} {calls} }}")
    must_run(folder, *CLANG, "main.c", "-o", "main.bc")
    must_run(folder, "llvm-link-22", "main.bc", *(p.bitcode for p in programs), "-o", "raw.bc")
    must_run(folder, "opt-22", "-passes=sroa", "raw.bc", "-o", "sroa.bc")


def faults(folder: Path, programs: list[Program], simplify: list[str]) -> Iterator[tuple[int, str]]:
    """Yield a seed and what went wrong with it."""
    link(folder, programs)
    for stage, setting in itertools.product(["raw.bc", "sroa.bc"], SETTINGS):
        where = f"{stage} {' '.join(setting)}"
        simplified, output = run(folder, *simplify, stage, *setting, "-o", "after.bc")
        if not simplified:
            yield programs[0].seed, f"{where}, somewhere in its batch: {output}"
            continue
        _, output = run(folder, *LLI, "after.bc", cpu_seconds=10 + 2 * len(programs))
        for program, got in zip(programs, [*output.splitlines(), "no output"], strict=False):
            if got != program.checksum:
                yield program.seed, f"{where}: {got!r} in place of {program.checksum!r}"


def misreadings(folder: Path, programs: list[Program], cfglens: str) -> Iterator[tuple[int, str]]:
    """Yield a seed and where the interpreter disagrees with lli."""
    for program, passes in itertools.product(programs, ["verify", "sroa", "default<O2>"]):
        must_run(folder, "opt-22", f"-passes={passes}", program.bitcode, "-o", "stage.bc")
        command = [cfglens, "run", "stage.bc", "-f", f"main{program.seed}", "--args", "1,null"]
        _, output = run(folder, *command, "--json", "--options", LATE_22)
        report, _ = json.JSONDecoder().raw_decode(output)
        for side in (report["before"], report["after"]):
            if side["ending"] in ("limit", "unmodelled"):
                print(f"seed {program.seed}, {passes}: not finished: {side['stopped']['reason']}")
                break
            calls = " ".join(effect["text"] for effect in side["effects"])
            sums = re.findall(r'"checksum = %X\\n", (-?\d+)', calls)
            got = [f"checksum = {int(number) % 2**32:X}" for number in sums]
            if got != [program.checksum] or report["verdict"] == "wrong":
                why = side.get("undefined", report["reason"])
                yield program.seed, f"{passes}: {got} in place of {program.checksum!r}: {why}"
                break


def test_batch(first_seed: int, size: int, simplify: list[str], interpret: bool) -> int:
    """Return the number of programs with a difference. Their batch's folder is kept."""
    with tempfile.TemporaryDirectory(prefix="csmith-") as name:
        folder = Path(name)
        # csmith reads packed fields through plain pointers, which is undefined, though lli lets it.
        flags = ["--no-packed-struct"] * interpret
        seeds = itertools.count(first_seed)
        usable = filter(None, (generate(folder, seed, flags) for seed in seeds))
        programs = list(itertools.islice(usable, size))
        if interpret:
            found = list(misreadings(folder, programs, simplify[0]))
        else:
            found = list(faults(folder, programs, simplify))
        if found:
            kept = shutil.copytree(folder, f"{name}-kept")
            print(*(f"seed {seed} in {kept}: {fault}" for seed, fault in found), sep="\n")
    return len({seed for seed, _ in found})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cfglens", default="target/release/cfglens", help="the binary to test")
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verify", action="store_true", help="also check after every step")
    parser.add_argument("--interpret", action="store_true", help="test `cfglens run` instead")
    args = parser.parse_args()
    simplify = [os.path.abspath(args.cfglens), "simplify", *["--verify"] * args.verify]

    def batch(start: int) -> int:
        # Batches start far apart, so that the seeds that replace others never overlap.
        size = min(BATCH, args.count - start)
        return test_batch(args.seed + 50 * start, size, simplify, args.interpret)

    starts = range(0, args.count, BATCH)
    different = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        for start, count in zip(starts, pool.map(batch, starts), strict=True):
            different += count
            done = min(start + BATCH, args.count)
            print(f"{done} programs, {different} with a difference", flush=True)
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
