"""Finds the workloads. A folder of them is a suite, which gets a geometric mean.

NAME.pig        a script, which takes the parameters `data` and `out`
NAME.job        or the arguments of a plain MapReduce job (see SampleJob.java)
NAME.stock.*    what stock runs instead, if it cannot run the same text
NAME.sql        the same query for DuckDB, if there is one

A folder with a program `generate FOLDER SCALE` brings its own data for all the scripts under it.

A script's rows must be stock's, in any order. These comments in it change the comparison:

-- Same as stock: parts    the same part files, with their rows in the same order
-- Same as stock: keys     the same, but only the first column's order counts, as after a JOIN
-- Same as stock: order    the same part names and order, but a part may end elsewhere
-- Inexact columns: 3 4    these columns, from 0, are sums of doubles whose last digits may differ
-- Rows as in: OTHER       compare with stock's rows for OTHER.pig

A script with `-- Only on Pig: VERSION` is left out unless PIG_VERSION is that.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from bench import ROOT

SCRIPTS = ROOT / "bench" / "scripts"
CORPUS = ROOT / "bench" / "corpus"


@dataclass(frozen=True)
class Workload:
    file: Path

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def suite(self) -> str:
        return self.file.parent.name

    @property
    def is_pig(self) -> bool:
        return self.file.suffix == ".pig"

    @property
    def stock_file(self) -> Path:
        variant = self.file.with_suffix(".stock" + self.file.suffix)
        return variant if variant.exists() else self.file

    @property
    def sql(self) -> Path:
        return self.file.with_suffix(".sql")

    def comment(self, label: str) -> list[str]:
        """The words of the comment `-- LABEL: ...`, if the script has it."""
        found = re.search(rf"^-- {label}: (.*)", self.file.read_text(), re.MULTILINE)
        return found[1].split() if found else []

    @property
    def suits_this_pig(self) -> bool:
        return self.comment("Only on Pig") in ([], [os.environ.get("PIG_VERSION", "0.18")])

    @property
    def oracle(self) -> Workload:
        other = self.comment("Rows as in")
        return Workload(self.file.with_stem(other[0])) if other else self

    @property
    def promise(self) -> str | None:
        """What must be as stock's beside the rows."""
        promise = " ".join(self.comment("Same as stock"))
        if promise not in ("", "parts", "keys", "order"):
            raise SystemExit(f"error: {self.file}: `Same as stock` takes parts, keys or order.")
        return promise or None

    @property
    def inexact_columns(self) -> list[int]:
        return [int(column) for column in self.comment("Inexact columns")]

    @property
    def generator(self) -> Path | None:
        programs = (folder / "generate" for folder in self.file.parents[:2])
        return next((program for program in programs if program.is_file()), None)

    @property
    def inputs(self) -> set[str]:
        text = self.file.read_text() + self.stock_file.read_text()
        return set(re.findall(r"\$data/([\w.-]+)", text))


START = Workload(SCRIPTS / "core" / "start.pig")


def under(folder: Path) -> list[Workload]:
    files = sorted([*folder.rglob("*.pig"), *folder.rglob("*.job")])
    return [Workload(file) for file in files if not file.stem.endswith(".stock")]


def select(names: list[str]) -> list[Workload]:
    """Each name is a workload's, a suite's, or the path of a script or folder. START is first."""
    known = under(SCRIPTS) + under(CORPUS)
    chosen = [] if names else under(SCRIPTS)
    for name in names:
        path = Path(name).resolve()
        found = [workload for workload in known if name in (workload.name, workload.suite)]
        found = found or ([Workload(path)] if path.is_file() else under(path))
        if not found:
            valid = sorted({w.name for w in known} | {w.suite for w in known})
            raise SystemExit(f"error: no script or folder {name}. There are: {' '.join(valid)}")
        chosen += found
    return list(dict.fromkeys([START, *chosen]))
