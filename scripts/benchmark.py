#!/usr/bin/env python3
"""Time `cfglens simplify` beside opt-22, and print the ratios.

benchmark.py CORPUS [--cfglens PATH] [--runs N]
             [--only corpus|rules|shapes|quadratic|chains|verify|view]

CORPUS is a folder made by corpus.sh. Each figure is the best of N runs.
For `chains` and `verify` the time is CPU time, and elsewhere wall time.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import shapes

SMALL, LARGE, QUADRATIC = 10_000, 100_000, 20_000
VIEWED = (30, 100, 300, 1_000, 3_000)
CHAINS = (5_000, 8_000, 10_000, 20_000)
RUN_7 = (
    "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts;"
    "forward-switch-cond;switch-to-lookup;no-keep-loops"
)
# The pass itself is quadratic on `nested`, so that has rows of its own.
LINEAR_SHAPES = [name for name in shapes.SHAPES if name != "nested"]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    kilobytes: int
    stderr: str


def measure(command: list[str], threads: str | None = None) -> Cost:
    """Run a command. GNU time reports its peak memory, which a child of Python would inflate."""
    environment = os.environ | ({"RAYON_NUM_THREADS": threads} if threads else {})
    start = time.perf_counter()
    run = subprocess.run(
        ["/usr/bin/time", "-f", "%U %S %M", *command],
        env=environment,
        capture_output=True,
        text=True,
    )
    seconds = time.perf_counter() - start
    if run.returncode:
        sys.exit(f"{' '.join(command)} failed: {run.stderr}")
    user, system, kilobytes = run.stderr.split()[-3:]
    return Cost(seconds, float(user) + float(system), int(kilobytes), run.stderr)


@dataclass
class Bench:
    cfglens: str
    runs: int
    scratch: Path

    def ours(self, module: Path, *more: str) -> list[str]:
        return [self.cfglens, "simplify", str(module), "-o", str(self.scratch / "ours.ll"), *more]

    def theirs(self, module: Path, *more: str, options: str = "") -> list[str]:
        opt = ["opt-22", f"-passes=simplifycfg<{options}>", "-S"]
        return [*opt, str(module), "-o", str(self.scratch / "theirs.ll"), *more]

    def best(self, *commands: list[str], runs: int | None = None) -> list[Cost]:
        rounds = [[measure(command) for command in commands] for _ in range(runs or self.runs)]
        return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]

    def as_text(self, corpus: Path) -> list[Path]:
        modules = []
        for bitcode in sorted(corpus.glob("*.bc")):
            modules.append(self.scratch / f"{bitcode.stem}.ll")
            subprocess.run(["llvm-dis-22", bitcode, "-o", modules[-1]], check=True)
        return modules

    def shape(self, name: str, size: int) -> Path:
        module = self.scratch / f"{name}-{size}.ll"
        script = Path(shapes.__file__)
        module.write_bytes(subprocess.check_output([sys.executable, script, name, str(size)]))
        return module

    def corpus(self, modules: list[Path]) -> None:
        pairs = [self.best(self.ours(module), self.theirs(module)) for module in modules]
        ours, theirs = (sum(pair[side].seconds for pair in pairs) for side in (0, 1))
        slowest = max(a.seconds / b.seconds for a, b in pairs)
        memory = max(a.kilobytes / b.kilobytes for a, b in pairs)
        print(f"simplify, text to text: {ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f}")
        print(f"  worst module: time {slowest:.2f}, peak memory {memory:.2f}")

    def rules(self, modules: list[Path]) -> None:
        def seconds(command: list[str], pattern: str) -> float:
            return float(re.findall(pattern, measure(command, threads="1").stderr)[0])

        wall_time = r"([\d.]+) \( *[\d.]+%\) +SimplifyCFGPass"
        ours = theirs = 0.0
        for module in modules:
            rounds = [
                (
                    seconds(self.ours(module, "--time"), r"took ([\d.]+) s"),
                    seconds(self.theirs(module, "-time-passes"), wall_time),
                )
                for _ in range(self.runs)
            ]
            ours += min(pair[0] for pair in rounds)
            theirs += min(pair[1] for pair in rounds)
        print(f"rules alone, one thread: {ours:.3f} s against {theirs:.3f} s: {ours / theirs:.2f}")

    def growth(self) -> None:
        print(f"growth from {SMALL:,} to {LARGE:,}:   time  memory    with --trace")
        for name in LINEAR_SHAPES:
            modules = [self.shape(name, size) for size in (SMALL, LARGE)]
            row = f"  {name:<28}"
            for more in ([], ["--trace", str(self.scratch / "trace.json")]):
                # Not in turns: a virtual machine may take back the large run's memory meanwhile.
                [small], [large] = (self.best(self.ours(module, *more)) for module in modules)
                row += f"{large.seconds / small.seconds:7.1f} "
                row += f"{large.kilobytes / small.kilobytes:7.1f} "
            print(row, flush=True)

    def quadratic(self) -> None:
        for name in ("switch", "returns"):
            module = self.shape(name, QUADRATIC)
            ours, theirs = self.best(self.ours(module), self.theirs(module), runs=1)
            times = f"{ours.seconds:.2f} s against {theirs.seconds:.1f} s"
            print(f"{name} at {QUADRATIC:,}: {times}: {theirs.seconds / ours.seconds:.0f}x faster")

    def chains(self) -> None:
        print("nested, against opt:          time  memory   with --verify     opt itself")
        for size, options in [*((size, "") for size in CHAINS), (CHAINS[1], RUN_7)]:
            module = self.shape("nested", size)
            plain = self.ours(module, "--options", options)
            opt = self.theirs(module, options=options)
            *ours, theirs = self.best(plain, [*plain, "--verify"], opt)
            if (self.scratch / "ours.ll").read_text() != (self.scratch / "theirs.ll").read_text():
                sys.exit(f"the results for {size:,} levels differ")
            row = f"  {f'{size:,}' + (', options of run 7' if options else ''):<25}"
            for cost in ours:
                row += f"{cost.cpu_seconds / theirs.cpu_seconds:7.2f} "
                row += f"{cost.kilobytes / theirs.kilobytes:7.2f} "
            print(f"{row}{theirs.cpu_seconds:7.1f} s {theirs.kilobytes // 1024:4} MB", flush=True)

    def verify(self) -> None:
        print(f"--verify, against a plain run: {SMALL:,} {LARGE:,}")
        for name in LINEAR_SHAPES:
            row = f"  {name:<28}"
            for module in (self.shape(name, size) for size in (SMALL, LARGE)):
                plain, checked = self.best(self.ours(module), self.ours(module, "--verify"))
                row += f"{checked.cpu_seconds / plain.cpu_seconds:7.1f} "
            print(row, flush=True)

    def view(self) -> None:
        print("view, seconds at each size:   " + "".join(f"{size:8,}" for size in VIEWED))
        page = str(self.scratch / "page.html")
        for name in shapes.SHAPES:
            modules = [self.shape(name, size) for size in VIEWED]
            commands = [[self.cfglens, "view", str(module), "-o", page] for module in modules]
            times = [cost.seconds for cost in self.best(*commands)]
            growth = max(large / small for small, large in zip(times, times[2:], strict=False))
            row = "".join(f"{seconds:8.2f}" for seconds in times)
            print(f"  {name:<28}{row}   tenfold: at most {growth:.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cfglens", default="target/release/cfglens")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--only", choices=["corpus", "rules", "shapes", "quadratic", "chains", "verify", "view"]
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.cfglens, args.runs, Path(scratch))
        modules = bench.as_text(args.corpus)
        if args.only in (None, "corpus"):
            bench.corpus(modules)
        if args.only in (None, "rules"):
            bench.rules(modules)
        if args.only in (None, "shapes"):
            bench.growth()
        if args.only in (None, "quadratic"):
            bench.quadratic()
        if args.only in (None, "chains"):
            bench.chains()
        if args.only in (None, "verify"):
            bench.verify()
        if args.only in (None, "view"):
            bench.view()


if __name__ == "__main__":
    main()
