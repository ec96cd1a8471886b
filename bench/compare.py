"""Runs each side of a workload, and compares their rows."""

import importlib.util
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bench.runner import Measurement, RunFailed, Runner
from bench.workloads import START, Workload


@dataclass
class Result:
    workload: Workload
    sides: dict[str, Measurement] = field(default_factory=dict)
    """The run with the median wall time, for each of stock, ours and duckdb that ran."""
    verdict: str = "not compared"
    ok: bool = True


@dataclass(frozen=True)
class Comparison:
    runner: Runner
    only: str | None
    repeats: int

    def run(self, workload: Workload) -> Result:
        self.runner.data.folder_for(workload)
        result = Result(workload)
        try:
            runs = self.take_turns(workload)
            for side, measurements in runs.items():
                ranked = sorted(measurements, key=lambda run: run.wall_seconds)
                result.sides[side] = ranked[len(ranked) // 2]
            if "stock" in runs:
                self.remember(workload, runs["stock"][0])
            if "ours" in runs:
                self.check(result, runs["ours"])
        except RunFailed as failure:
            print(failure, flush=True)
            result.verdict, result.ok = "FAILED", False
        return result

    def sides(self, workload: Workload) -> dict[str, Callable[[Workload], Measurement]]:
        sides: dict[str, Callable[[Workload], Measurement]] = {}
        if self.only != "ours" or workload == START:
            sides["stock"] = self.runner.stock
        if self.only != "stock":
            sides["ours"] = self.runner.ours
        has_sql = workload.sql.exists() and self.runner.engine.endswith("local")
        if self.only is None and has_sql and importlib.util.find_spec("duckdb"):
            sides["duckdb"] = self.runner.duckdb
        return sides

    def take_turns(self, workload: Workload) -> dict[str, list[Measurement]]:
        """The sides alternate, so that a change in the machine's load falls on all of them."""
        runs: dict[str, list[Measurement]] = {}
        # Every other figure is less START's, so it is worth more runs.
        start_repeats = max(self.repeats, self.runner.start_repeats)
        for _ in range(start_repeats if workload == START else self.repeats):
            for side, run in self.sides(workload).items():
                print(f"{workload.name:24} {side:7}", end="", flush=True)
                measurement = run(workload)
                print(f"{measurement.wall_seconds:7.2f} s {measurement.rows:12,} rows", flush=True)
                runs.setdefault(side, []).append(measurement)
        return runs

    def check(self, result: Result, ours: list[Measurement]) -> None:
        oracle = result.workload.oracle
        if not self.stock_rows(oracle).exists() and self.only is None:
            print(f"{oracle.name:24} stock, for its rows", flush=True)
            self.remember(oracle, self.runner.stock(oracle))
        if self.stock_rows(oracle).exists():
            expected = self.stock_rows(oracle).read_text()
            result.ok = all(fingerprint(run) == expected for run in ours)
            result.verdict = "agree" if result.ok else "DIFFER"

    def remember(self, workload: Workload, stock: Measurement) -> None:
        file = self.stock_rows(workload)
        file.parent.mkdir(exist_ok=True)
        file.write_text(fingerprint(stock))

    def stock_rows(self, workload: Workload) -> Path:
        """Kept beside the data, so that a run of our side alone is still checked."""
        version = zlib.crc32(workload.stock_file.read_bytes())
        return self.runner.data.directory / "stock-rows" / f"{workload.name}-{version:x}"


def fingerprint(measurement: Measurement) -> str:
    return f"{measurement.rows} {measurement.checksum}"
