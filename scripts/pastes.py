#!/usr/bin/env python3
"""The share of functions, cut out of real modules, that load with their own graph and simplify.

pastes.py CFGLENS CORPUS... [--sample N]    N functions of each module made by corpus.sh

Each is tried as LLVM prints it, as `llvm-cxxfilt` leaves it, and as Compiler Explorer shows it:
demangled by `c++filt`, without comments, metadata and attribute groups.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

FUNCTION = re.compile(r"^(?:; Function Attrs.*\n)?define .*\n(?:.*\n)*?}\n", re.MULTILINE)
GRAPH = ["blocks", "edges", "back_edges", "loop_headers", "unreachable_blocks"]


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def graphs(cfglens: str, text: str) -> list[list[Any]]:
    functions = json.loads(run(cfglens, "info", "-", "--json", text=text))["functions"]
    return [[function[field] for field in GRAPH] for function in functions]


def as_explorer_shows(function: str) -> str:
    function = re.sub(r"^\s*(;|#dbg_).*\n|,? ![\w.]+ !\d+| #\d+", "", function, flags=re.MULTILINE)
    symbols = sorted(set(re.findall(r"_[ZR][\w$.]+", function)))
    names = dict(zip(symbols, run("c++filt", text="\n".join(symbols)).splitlines(), strict=True))
    return re.sub(r"_[ZR][\w$.]+", lambda symbol: names[symbol[0]], function)


def fault(cfglens: str, paste: str, graph: list[Any]) -> str | None:
    try:
        if graphs(cfglens, paste) != [graph]:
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
        functions = list(zip(FUNCTION.findall(text), graphs(args.cfglens, text), strict=True))
        for function, graph in chance.sample(functions, min(args.sample, len(functions))):
            forms = {"plain": function, "explorer": as_explorer_shows(function)}
            if (demangled := run("llvm-cxxfilt-22", text=function)) != function:
                forms["llvm-cxxfilt"] = demangled
            for form, paste in forms.items():
                tried[form] += 1
                if cause := fault(args.cfglens, paste, graph):
                    print(f"{module.name}, {form}: {cause.strip()}", flush=True)
                else:
                    good[form] += 1
    for form, total in tried.items():
        print(f"{form}: {good[form]} of {total} ({good[form] / total:.1%})")


if __name__ == "__main__":
    main()
