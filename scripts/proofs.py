#!/usr/bin/env python3
"""Prints the shares of steps that `cfglens prove` settles, for docs/prove.md.

A file whose first line is `; args: …` is given those flags. Any other gets the options of run 7.
"""

import argparse
import json
import resource
import shlex
import subprocess
from collections import Counter
from pathlib import Path

RUN_7 = (
    "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts;"
    "forward-switch-cond;switch-to-lookup;no-keep-loops"
)
# The rules that only merge, bypass or delete blocks.
PLAIN_RULES = {
    "merge-into-predecessor",
    "bypass-empty-block",
    "bypass-empty-block-partly",
    "remove-orphan-block",
    "remove-unreachable-blocks",
}


def timed(command: list[str]) -> tuple[subprocess.CompletedProcess[str], float]:
    """Also returns the CPU time of the command and its children."""
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done, end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def flags_for(path: Path, given: list[str]) -> list[str]:
    first = path.read_bytes().split(b"\n", 1)[0]
    if first.startswith(b"; args: "):
        return shlex.split(first.decode().removeprefix("; args: "))
    return given or ["--options", RUN_7]


def share(title: str, verdicts: Counter[str]) -> str:
    proved, total = verdicts["proved"], verdicts.total()
    rest = f"{verdicts['refuted']} refuted, {verdicts['unknown']} unknown"
    return f"{title}: {proved} of {total} proved ({proved / max(total, 1):.2%}), {rest}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="modules, or folders of them")
    parser.add_argument("--cfglens", default="cfglens", help="the binary to measure")
    parser.add_argument("--flags", default="", help="in place of the options of run 7")
    parser.add_argument("--opt", help="also time this opt with -O2")
    parser.add_argument("--list", action="store_true", help="name each step that is not proved")
    args = parser.parse_args()

    everything: Counter[str] = Counter()
    harder: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    ours = theirs = 0.0
    files = (sorted(it.glob("*.*")) if it.is_dir() else [it] for it in args.inputs)
    for path in (it for group in files for it in group if it.suffix in (".ll", ".bc")):
        flags = flags_for(path, shlex.split(args.flags))
        done, seconds = timed([args.cfglens, "prove", "--json", str(path), *flags])
        if done.returncode not in (0, 3, 4):
            raise SystemExit(done.stderr)
        ours += seconds
        if args.opt:
            theirs += timed([args.opt, "-O2", "-disable-output", str(path)])[1]
        for function in json.loads(done.stdout)["functions"]:
            for step in function["steps"]:
                everything[step["verdict"]] += 1
                harder[step["verdict"]] += step["rule"] not in PLAIN_RULES
                if step["verdict"] == "proved":
                    continue
                cause = step.get("cause", "refuted, flagged" if "unsound" in step else "REFUTED")
                causes[f"{step['rule']}: {cause}"] += 1
                if args.list:
                    print(path, function["name"], step["number"], f"{step['rule']}: {cause}")
    print(share("All rules", everything), share("Without the plain ones", harder), sep="\n")
    print(f"CPU time: {ours:.1f} s" + (f", and {theirs:.1f} s for opt -O2" if args.opt else ""))
    for cause, count in causes.most_common(20):
        print(f"{count:6} {cause}")


if __name__ == "__main__":
    main()
