"""The table of results, in Markdown."""

from collections.abc import Callable
from statistics import geometric_mean

from bench.compare import Result
from bench.runner import Measurement
from bench.workloads import START

# Pig's start varies by this much, so a smaller difference would give a meaningless ratio.
RESOLUTION_SECONDS = 0.1
HEADER = [
    *["Script", "Stock, s", "Pigiron, s", "Times stock", "DuckDB, s"],
    *["CPU, s (stock / ours)", "Peak MB (stock / ours)", "Rows"],
]


def markdown_table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return ["| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in rows]


class Report:
    def __init__(self, results: list[Result], start_seconds: float) -> None:
        self.results = results
        self.start_seconds = start_seconds

    def seconds(self, result: Result, side: str) -> float:
        """Wall time, less that of stock's START for a Pig script."""
        wall_seconds = result.sides[side].wall_seconds
        if side == "duckdb" or result.workload == START or not result.workload.is_pig:
            return wall_seconds
        return max(wall_seconds - self.start_seconds, RESOLUTION_SECONDS)

    def speedup(self, result: Result) -> float | None:
        if result.workload == START or not result.ok or not {"stock", "ours"} <= set(result.sides):
            return None
        return self.seconds(result, "stock") / self.seconds(result, "ours")

    def markdown(self) -> str:
        lines = markdown_table([HEADER, *map(self.row, self.results)])
        note = f"Pig's times are wall times less stock's `start` ({self.start_seconds:.2f} s)."
        return "\n".join([*lines, "", note, *self.means()]) + "\n"

    def row(self, result: Result) -> list[str]:
        def seconds(side: str) -> str:
            return f"{self.seconds(result, side):.2f}" if side in result.sides else ""

        def both(figure: Callable[[Measurement], str]) -> str:
            runs = (result.sides.get(side) for side in ("stock", "ours"))
            return " / ".join(figure(run) if run else "-" for run in runs)

        speedup = self.speedup(result)
        ours = result.sides.get("ours")
        fallback = f"; {ours.left_to_pig} left to Pig" if ours and ours.left_to_pig else ""
        return [
            result.workload.name,
            seconds("stock"),
            seconds("ours"),
            f"{speedup:.1f}" if speedup else "",
            seconds("duckdb"),
            both(lambda run: f"{run.cpu_seconds:.1f}"),
            both(lambda run: f"{run.peak_megabytes:.0f}"),
            result.verdict + fallback,
        ]

    def means(self) -> list[str]:
        suites: dict[str, list[float]] = {}
        for result in self.results:
            if speedup := self.speedup(result):
                suites.setdefault(result.workload.suite, []).append(speedup)
        return [
            f"`{suite}`: {geometric_mean(ratios):.1f} times stock, geometric mean of {len(ratios)}."
            for suite, ratios in suites.items()
            if len(ratios) > 1
        ]
