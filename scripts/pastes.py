#!/usr/bin/env python3
"""The share of functions, cut out of real modules, that load with their own graph and simplify.

pastes.py CFGLENS CORPUS... [--sample N]    N functions of each module made by corpus.sh

Each is tried as LLVM prints it, as `llvm-cxxfilt` leaves it, and as Compiler Explorer shows it:
demangled by `c++filt`, without comments, metadata and attribute groups.
"""

import argparse
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

FUNCTION = re.compile(r"^(?:; Function Attrs.*\n)?define .*\n(?:.*\n)*?}\n", re.MULTILINE)
SYMBOL = re.compile(r"_ZN[\w$.]+?17h[0-9a-f]{16}E|\b_[ZR]\w+")
NAME = r'"[^"]*"|[-\w$.]+'


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def graph(function: str) -> list[list[int]]:
    """The successors of each block, by position."""
    labels = [""]
    successors: list[list[str]] = [[]]
    for line in function.split(" {\n", 1)[1].splitlines():
        if label := re.match(rf"({NAME}):", line):
            labels.append(label[1])
            successors.append([])
        successors[-1] += re.findall(rf"label %({NAME})", line)
    return [[labels.index(label) for label in block] for block in successors]


def as_explorer_shows(function: str) -> str:
    function = re.sub(r"^\s*(;|#dbg_).*\n|,? ![\w.]+ !\d+| #\d+", "", function, flags=re.MULTILINE)
    symbols = sorted(set(SYMBOL.findall(function)))
    names = dict(zip(symbols, run("c++filt", text="\n".join(symbols)).splitlines(), strict=True))
    return SYMBOL.sub(lambda symbol: names[symbol[0]], function)


def fault(cfglens: str, paste: str, function: str) -> str | None:
    try:
        loaded = FUNCTION.findall(run(cfglens, "simplify", "-", "--stop-after=0", text=paste))
        if [graph(it) for it in loaded] != [graph(function)]:
            return "another graph"
        run("opt-22", "-disable-output", text=run(cfglens, "simplify", "-", text=paste))
    except subprocess.CalledProcessError as error:
        return str(error.stderr)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cfglens")
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    tried: Counter[str] = Counter()
    good: Counter[str] = Counter()
    for module in sorted(path for folder in args.corpus for path in folder.glob("*.bc")):
        text = run("llvm-dis-22", module, "-o", "-")
        functions = FUNCTION.findall(text)
        for function in chance.sample(functions, min(args.sample, len(functions))):
            forms = {"plain": function, "explorer": as_explorer_shows(function)}
            if (demangled := run("llvm-cxxfilt-22", text=function)) != function:
                forms["llvm-cxxfilt"] = demangled
            for form, paste in forms.items():
                tried[form] += 1
                if cause := fault(args.cfglens, paste, function):
                    print(f"{module.name}, {form}: {cause.strip()}", flush=True)
                else:
                    good[form] += 1
    for form, total in tried.items():
        print(f"{form}: {good[form]} of {total} ({good[form] / total:.1%})")


if __name__ == "__main__":
    main()
