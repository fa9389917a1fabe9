"""Turns the figures of many subtargets into a few lines: the first whose features are there wins.

A set of subtargets is a number with a bit for each.
"""

from collections.abc import Iterator
from itertools import combinations

from subtargets import Features

# By row and column.
Cells = dict[tuple[str, str], int]
Condition = tuple[str, ...]
# For each entry that a cell could have, the subtargets for which it would be right.
Choices = dict[str, int]
Line = tuple[Condition, dict[str, str]]

# The entry for "as in the row whose name is this one's without its last word".
INHERITED = "="
# Rows that are not costs. They inherit nothing, and are 0 where they say nothing.
FACTS = ("reach", "legal", "conditional-access", "fuses", "mispredict-penalty")


class Tabulator:
    def __init__(self, samples: dict[Features, Cells], features: list[str]) -> None:
        self.samples = list(samples.values())
        self.everyone = (1 << len(samples)) - 1
        self.conditions: dict[Condition, int] = {}
        # The simplest way to single out each set of subtargets. Any one can be named in full.
        few = [names for size in (1, 2, 3) for names in combinations(features[::-1], size)]
        whole = [tuple(name for name in features[::-1] if name in has) for has in samples]
        seen = {0, self.everyone}
        for names in few + sorted(whole, key=len):
            members = sum(1 << at for at, has in enumerate(samples) if has.issuperset(names))
            if members not in seen:
                seen.add(members)
                self.conditions[names[::-1]] = members

    def choices(self, row: str, column: str) -> Choices:
        words = row.split()
        parents = ((" ".join(words[:length]), column) for length in range(len(words) - 1, 0, -1))
        parent = next((cell for cell in parents if cell in self.samples[0]), None)
        is_fact = row.startswith(FACTS)
        choices = {INHERITED: 0}
        for at, cells in enumerate(self.samples):
            figure = cells[row, column]
            choices[str(figure)] = choices.get(str(figure), 0) | 1 << at
            if figure == (0 if is_fact else cells[parent] if parent else 1):
                choices[INHERITED] |= 1 << at
        return choices

    def lines(self, row: str, columns: list[str]) -> list[Line]:
        cells = {column: self.choices(row, column) for column in columns}
        left = dict.fromkeys(columns, self.everyone)
        lines: list[Line] = []
        while mixed := [column for column in columns if not fitting(cells[column], left[column])]:
            lines.append(self.best_line({column: cells[column] for column in mixed}, left))
            for column in lines[-1][1]:
                left[column] &= ~self.conditions[lines[-1][0]]
        lines.append(((), {column: fitting(cells[column], left[column]) for column in columns}))

        # An early line may have been chosen for what a later one says too.
        for _, entries in lines[:-1]:
            for column, entry in list(entries.items()):
                del entries[column]
                if not self.is_right(lines, column, cells[column]):
                    entries[column] = entry
        if set(lines[-1][1].values()) == {INHERITED}:
            lines.pop()
        return [line for line in lines if line[1]]

    def best_line(self, cells: dict[str, Choices], left: dict[str, int]) -> Line:
        """The line that settles most, among those with the fewest features that settle any."""
        best: Line = ((), {})
        most = 0
        for condition, members in self.conditions.items():
            if most and len(condition) > len(best[0]):
                break
            entries = {
                column: entry
                for column, choices in cells.items()
                if members & left[column] and (entry := fitting(choices, members & left[column]))
            }
            settled = sum((members & left[column]).bit_count() for column in entries)
            if settled > most:
                best, most = (condition, entries), settled
        return best

    def is_right(self, lines: list[Line], column: str, choices: Choices) -> bool:
        left = self.everyone
        for condition, entries in lines:
            if column in entries:
                members = left & self.conditions.get(condition, self.everyone)
                if members & ~choices[entries[column]]:
                    return False
                left &= ~members
        return True

    def section(self, group: str) -> Iterator[str]:
        """Rows that say the same share their lines."""
        rows: dict[str, list[str]] = {}
        for row, column in self.samples[0]:
            rows.setdefault(row, []).append(column)
        rows_by_text: dict[str, list[str]] = {}
        for row, measured in sorted(rows.items()):
            lines = (written(line, measured, group) for line in self.lines(row, measured))
            rows_by_text.setdefault("\n".join(lines), []).append(row)
        yield f"\n[{group}]"
        for text, names in rows_by_text.items():
            if text:
                yield f"{', '.join(names)}\n{text}"


def fitting(choices: Choices, members: int) -> str:
    """An entry that is right for all the members, or none."""
    return next((entry for entry, right in choices.items() if not members & ~right), "")


def written(line: Line, measured: list[str], group: str) -> str:
    """Each entry with its columns. If all have one, the commonest is for the whole group."""
    condition, entries = line
    columns: dict[str, list[str]] = {}
    for column in (column for column in measured if column in entries):
        columns.setdefault(entries[column], []).append(column)
    if not condition and INHERITED in columns:
        del columns[INHERITED]
    elif len(entries) == len(measured):
        commonest = max(columns, key=lambda entry: len(columns[entry]))
        del columns[commonest]
        columns[commonest] = [group]
    listed = ", ".join(f"{entry} {' '.join(names)}" for entry, names in columns.items())
    return f"  if {' '.join(condition)}: {listed}" if condition else f"  {listed}"
