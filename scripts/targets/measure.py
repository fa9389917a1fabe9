#!/usr/bin/env python3
"""Measures targets with opt-22, and writes their tables into src/analysis/target/tables/.

scripts/targets/measure.py [TARGET...]
"""

import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import decisions
from probes import GLOBALS, SCALARS, VECTORS, Type, probes
from subtargets import TARGETS, Catalog, Features, Subtarget
from table import Cells, Tabulator

TABLES = Path(__file__).resolve().parents[2] / "src/analysis/target/tables"
# How many subtargets with flags are drawn for each feature that flags can change.
DRAWS = 16
# What SimplifyCFG prices by size alone in a `minsize` function.
PRICED_BY_SIZE = ("select", "select lanes", "and", "or", "xor")
PRINT_COSTS = ("-passes=print<cost-model>", "-cost-kind=all", "-disable-output")
COST = re.compile(r"of (?:(\d+)|RThru:\w+ CodeSize:(\d+) Lat:\w+ SizeLat:(\d+)) for: +%r\d")
# For what the target cannot do at all: more than any budget.
INVALID = "9999"


def opt(module: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["opt-22", *arguments], input=module, capture_output=True, text=True)


class Survey:
    """The figures for some types, on each subtarget measured so far."""

    def __init__(self, catalog: Catalog, types: list[Type], features: list[str]) -> None:
        self.catalog = catalog
        self.features = features
        self.samples: dict[Features, Cells] = {}
        self.probes = probes(types)
        self.questionnaire = decisions.Questionnaire(types)
        bodies = dict.fromkeys(types, "")
        for number, probe in enumerate(self.probes):
            bodies[probe.column] += re.sub(r"%[elmru]\b", rf"\g<0>{number}", probe.code) + "\n"
        self.functions = GLOBALS + "".join(
            f"define void @{ty.name}({ty} %a, {ty} %b, {ty} %c, ptr %p, i32 %i, i1 %t) #0 {{\n"
            f"{body}ret void\n}}\n"
            for ty, body in bodies.items()
        )

    def resolve(self, subtarget: Subtarget) -> Features:
        return self.catalog.resolve(subtarget).intersection(self.features)

    def add(self, subtargets: list[Subtarget]) -> list[Subtarget]:
        """Measures one subtarget for each new set of features, and returns those."""
        alike: dict[Features, list[Subtarget]] = {}
        for subtarget in subtargets:
            if (features := self.resolve(subtarget)) not in self.samples:
                alike.setdefault(features, []).append(subtarget)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            accepted = [found for found in pool.map(self.first_accepted, alike.values()) if found]
        self.samples |= {self.resolve(subtarget): cells for subtarget, cells in accepted}
        return [subtarget for subtarget, _ in accepted]

    def first_accepted(self, subtargets: list[Subtarget]) -> tuple[Subtarget, Cells] | None:
        """LLVM rejects some, such as a 32-bit processor in a 64-bit triple."""
        for subtarget in subtargets:
            simplified = opt(subtarget.module(self.questionnaire.functions), "-S", decisions.PASS)
            if simplified.returncode or simplified.stderr:
                continue
            report = opt(subtarget.module(self.functions), *PRINT_COSTS)
            if not report.returncode:
                answers = self.questionnaire.answers(simplified.stdout)
                return subtarget, answers | self.costs(report.stderr)
        return None

    def costs(self, report: str) -> Cells:
        """A row `reach …` gets the last of its distances before the first that is not free."""
        cells: Cells = {}
        out_of_reach = set()
        found = COST.findall(report.replace("Invalid", INVALID))
        for probe, (both, size, cost) in zip(self.probes, found, strict=True):
            row, column, figure = probe.row, probe.column.name, int(both or cost)
            if row.startswith("reach"):
                row, distance = row.rsplit(" ", 1)
                if figure:
                    out_of_reach.add((row, column))
                is_beyond = (row, column) in out_of_reach
                figure = cells.get((row, column), 0) if is_beyond else int(distance)
            elif row in PRICED_BY_SIZE:
                cells[f"{row} size", column] = int(both or size)
            cells[row, column] = figure
        for row, column in cells:
            # Larger units need no mention where bytes reach this far.
            shorter, _, unit = row.rpartition(" ")
            if unit in ("words", "elements") and cells[shorter, column] > 2**23:
                cells[row, column] = 0
        return cells


def effects(catalog: Catalog) -> Iterator[str]:
    names_by_effect: dict[Features, list[str]] = {}
    for name, effect in sorted(catalog.effects.items()):
        if effect or name.startswith("triple="):
            names_by_effect.setdefault(effect, []).append(name)
    for effect, names in names_by_effect.items():
        features = " ".join(name for name in catalog.features if name in effect)
        for line in textwrap.wrap(" ".join(names), 100, break_on_hyphens=False):
            yield f"{line} : {features}".rstrip()


def table(catalog: Catalog) -> Iterator[str]:
    scalars = Survey(catalog, SCALARS, catalog.scalar_features)
    vectors = Survey(catalog, VECTORS, catalog.target.vector_features.split())
    processors = scalars.add(catalog.processors())
    scalars.add(catalog.varied(processors, DRAWS * len(catalog.target.options.split())))
    if not vectors.add(catalog.vector_units()) or not processors:
        sys.exit(f"error: opt-22 rejects the probes for {catalog.target.triples}")

    yield "# Written by scripts/targets/measure.py, and described in docs/targets.md."
    yield f"\n[features]\n{' '.join(catalog.features)}\n\n[names]"
    yield from effects(catalog)
    yield from Tabulator(scalars.samples, scalars.features).section("scalars")
    yield from Tabulator(vectors.samples, vectors.features).section("vectors")


def main() -> None:
    names = sys.argv[1:] or list(TARGETS)
    if not TARGETS.keys() >= set(names):
        sys.exit(f"usage: measure.py [{'|'.join(TARGETS)}]...")
    for name in names:
        (TABLES / f"{name}.txt").write_text("\n".join(table(Catalog(TARGETS[name]))) + "\n")


if __name__ == "__main__":
    main()
