"""Times Pig scripts on stock Pig and with Pigiron. PIGIRON_JAR and PIG_OPTS are as for bin/pig."""

import argparse
import os
import platform
import sys
from pathlib import Path

from bench import ROOT, chart, cluster, workloads
from bench.compare import Comparison
from bench.data import Data
from bench.report import Report
from bench.runner import Runner

HOME = ROOT / "build" / "bench"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("scripts", nargs="*", help="names of scripts or suites, or paths (default: bench/scripts)")
    add("--scale", type=float, default=1, help="TPC-H scale; 1 is 6 million rows (default: 1)")
    add("--engine", choices=["local", "tez_local", *cluster.ENGINES], default="local")
    add("--repeats", type=int, default=1, help="runs of each script; the median is reported")
    add("-D", dest="properties", action="append", default=[], metavar="NAME=VALUE", help="for Pig")
    add("--only", choices=["ours", "stock"], help="ours is checked against stock's last rows")
    add("--data", type=Path, default=HOME / "data", help="where the inputs are kept")
    add("--results", type=Path, default=HOME, help="where the table, the chart and the logs go")
    arguments = parser.parse_args()
    if arguments.scale <= 0 or arguments.repeats < 1:
        parser.error("the scale and the repeats must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if os.environ.get("PIGIRON_JAR", "none") != "none":
        os.environ["PIGIRON_JAR"] = os.path.abspath(os.environ["PIGIRON_JAR"])
    results_directory = arguments.results.resolve()
    data = Data(arguments.data.resolve() / f"scale-{arguments.scale:g}", arguments.scale)
    on_cluster = arguments.engine in cluster.ENGINES
    kind = cluster.ClusterRunner if on_cluster else Runner
    runner = kind(data, results_directory, arguments.engine, arguments.properties)
    comparison = Comparison(runner, arguments.only, arguments.repeats)

    start, *others = workloads.select(arguments.scripts)
    others = [workload for workload in others if workload.is_pig or not on_cluster]
    for workload in others:
        if not workload.suits_this_pig:
            print(f"{workload.name} is left out; it needs another PIG_VERSION")
    others = [workload for workload in others if workload.suits_this_pig]
    results = [comparison.run(start)]
    if not results[0].ok:
        return 1
    results += map(comparison.run, others)

    report = Report(results, results[0].sides["stock"].wall_seconds)
    setting = " ".join([f"TPC-H scale {arguments.scale:g}, {runner.engine}", *runner.properties])
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    figures = cluster.markdown(results) if on_cluster else report.markdown()
    table = f"{setting}; {machine}; median of {arguments.repeats}\n\n{figures}"
    (results_directory / "results.md").write_text(table, "utf-8")
    if picture := chart.svg(report, f"Seconds after Pig's start ({setting}; {machine})"):
        (results_directory / "results.svg").write_text(picture, "utf-8")
    print(f"\n{table}\nSaved in {results_directory}")
    return 0 if all(result.ok for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
