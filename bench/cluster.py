"""Runs workloads on the test cluster, where the measure is the CPU time of their tasks.

Inputs and outputs have the same paths in HDFS as on this machine.
"""

import os
import re
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

from bench import ROOT
from bench.compare import Result
from bench.report import markdown_table
from bench.runner import Measurement, Runner
from bench.workloads import START, Workload

ENGINES = ["mapreduce", "tez"]
CLIENT = [str(ROOT / "docker/cluster"), "run"]
HELPERS = ROOT / "build/bench/helpers.jar"
# Every task runs once and in a new JVM, so that an empty one's cost holds for each.
ALIKE_TASKS = [
    "mapreduce.map.speculative=false",
    "mapreduce.reduce.speculative=false",
    "tez.am.container.reuse.enabled=false",
]


class ClusterRunner(Runner):
    # A job takes long to start here, and the CPU time of its task varies little.
    start_repeats = 1

    def stock(self, workload: Workload) -> Measurement:
        return self.on_cluster(workload, workload.stock_file, "stock", [])

    def ours(self, workload: Workload) -> Measurement:
        jar = os.environ.get("PIGIRON_JAR", ROOT / "build/libs/pigiron.jar")
        return self.on_cluster(workload, workload.file, "ours", [f"pig.additional.jars.uris={jar}"])

    def on_cluster(
        self, workload: Workload, file: Path, side: str, settings: list[str]
    ) -> Measurement:
        data = self.data.folder_for(workload)
        for name in workload.inputs:
            path, folder = shlex.quote(str(data / name)), shlex.quote(str(data))
            copy = f"hadoop fs -mkdir -p {folder} && hadoop fs -put {path} {folder}"
            shell(f"hadoop fs -test -e {path} || {{ {copy}; }}")
        command = [*CLIENT, "hadoop", "pigiron.bench.TaskTime"]
        command += [f"-D{setting}" for setting in [*ALIKE_TASKS, *settings, *self.properties]]
        for name, value in {"data": data, "out": self.output, "helpers": HELPERS}.items():
            command += ["-p", f"{name}={value}"]
        measurement = self.measure(
            workload,
            [*command, "-x", self.engine, str(file)],
            side,
            {"HADOOP_CLASSPATH": str(HELPERS)},
        )
        log = (self.results / "logs" / f"{workload.name}.{side}.log").read_text(errors="replace")
        tasks, milliseconds = re.findall(r"^tasks (\d+) cpu-milliseconds (\d+)$", log, re.M)[-1]
        return replace(measurement, cpu_seconds=int(milliseconds) / 1000, tasks=int(tasks))

    def fetch_output(self) -> None:
        """Through a pipe, since under Docker the client cannot write to this machine."""
        output = shlex.quote(str(self.output))
        steps = [
            "copy=$(mktemp -d)",
            f'hadoop fs -get {output} "$copy/output"',
            f"hadoop fs -rm -r {output} >/dev/null",
            'tar -C "$copy" -c output',
            'rm -r "$copy"',
        ]
        archive = shell(" && ".join(steps))
        subprocess.run(["tar", "-x", "-C", self.results], input=archive, check=True)


def shell(script: str) -> bytes:
    return subprocess.check_output([*CLIENT, "bash", "-c", script])


def markdown(results: list[Result]) -> str:
    """START is first. Stock's run of it is the empty task."""
    start = results[0].sides["stock"]
    empty_task = start.cpu_seconds / start.tasks

    def row(result: Result) -> list[str]:
        runs = [result.sides.get(side) for side in ("stock", "ours")]
        net = [run.cpu_seconds - run.tasks * empty_task if run else None for run in runs]
        stock, ours = net
        return [
            result.workload.name,
            " / ".join(f"{run.tasks}" if run else "-" for run in runs),
            " / ".join(f"{run.cpu_seconds:.1f}" if run else "-" for run in runs),
            " / ".join("-" if seconds is None else f"{seconds:.1f}" for seconds in net),
            f"{ours / stock:.0%}" if stock and ours and result.workload != START else "",
            " / ".join(f"{run.wall_seconds:.1f}" if run else "-" for run in runs),
            result.verdict,
        ]

    header = ["Script", "Tasks", "Task CPU, s", "Less empty tasks", "Of stock's", "Wall, s", "Rows"]
    note = f"Pairs are stock / ours. An empty task takes {empty_task:.2f} s of CPU."
    return "\n".join([*markdown_table([header, *map(row, results)]), "", note]) + "\n"
