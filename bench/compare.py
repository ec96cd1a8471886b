"""Runs each side of a workload, and compares their rows."""

import importlib.util
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bench.digest import Digest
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
                rows = measurement.output.rows
                print(f"{measurement.wall_seconds:7.2f} s {rows:12,} rows", flush=True)
                runs.setdefault(side, []).append(measurement)
        return runs

    def check(self, result: Result, ours: list[Measurement]) -> None:
        oracle = result.workload.oracle
        if not self.stock_rows(oracle).exists() and self.only is None:
            print(f"{oracle.name:24} stock, for its rows", flush=True)
            self.remember(oracle, self.runner.stock(oracle))
        if self.stock_rows(oracle).exists():
            expected = Digest.from_json(self.stock_rows(oracle).read_text())
            if not all(run.output.has_rows_of(expected) for run in ours):
                result.verdict, result.ok = "DIFFER", False
            elif self.keeps_layout(result.workload) and any(
                run.output.layout != expected.layout for run in ours
            ):
                result.verdict, result.ok = "ORDER OR PARTS DIFFER", False
            else:
                result.verdict = "agree"

    def keeps_layout(self, workload: Workload) -> bool:
        """The free layout gives up all of stock's but the order that a script asks for."""
        is_free = "pigiron.layout=free" in self.runner.properties
        return workload.promise is not None and (workload.promise == "order" or not is_free)

    def remember(self, workload: Workload, stock: Measurement) -> None:
        file = self.stock_rows(workload)
        file.parent.mkdir(exist_ok=True)
        file.write_text(stock.output.to_json())

    def stock_rows(self, workload: Workload) -> Path:
        """Kept beside the data, so that a run of our side alone is still checked."""
        # Stock's parts and their order depend on the engine and on Pig's own settings.
        settings = [name for name in self.runner.properties if not name.startswith("pigiron.")]
        version = zlib.crc32(
            repr([workload.stock_file.read_text(), self.runner.engine, settings]).encode()
        )
        return self.runner.data.directory / "stock-rows" / f"{workload.name}-{version:x}.json"
