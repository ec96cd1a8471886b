"""Runs workloads on the test cluster, where the measures are wall time and container-seconds.

Inputs and outputs have the same paths in HDFS as on this machine.
"""

import json
import os
import re
import shlex
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from bench import ROOT
from bench.compare import Result
from bench.report import markdown_table
from bench.runner import Measurement, Runner
from bench.workloads import Workload

ENGINES = ["mapreduce", "tez"]
CLIENT = [str(ROOT / "docker/cluster"), "run"]
HELPERS = ROOT / "build/bench/helpers.jar"
APPLICATIONS = "master:8088/ws/v1/cluster/apps"


class ClusterRunner(Runner):
    # Nothing is taken off the times here.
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
        command += [f"-D{setting}" for setting in [*settings, *self.properties]]
        for name, value in {"data": data, "out": self.output, "helpers": HELPERS}.items():
            command += ["-p", f"{name}={value}"]
        began = round(time.time() * 1000)
        measurement = self.measure(
            workload,
            [*command, "-x", self.engine, str(file)],
            side,
            {"HADOOP_CLASSPATH": str(HELPERS)},
        )
        log = (self.results / "logs" / f"{workload.name}.{side}.log").read_text(errors="replace")
        tasks, milliseconds = re.findall(r"^tasks (\d+) cpu-milliseconds (\d+)$", log, re.M)[-1]
        used = finished_applications(began)
        return replace(
            measurement,
            cpu_seconds=int(milliseconds) / 1000,
            tasks=int(tasks),
            applications=len(used),
            # Every container has one virtual core.
            container_seconds=sum(application["vcoreSeconds"] for application in used),
        )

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


def finished_applications(since_milliseconds: int) -> list[dict[str, Any]]:
    """What YARN says of them, once they have given back their last containers."""
    while True:
        answer = json.loads(shell(f"curl -sS {APPLICATIONS}?startedTimeBegin={since_milliseconds}"))
        applications: list[dict[str, Any]] = (answer["apps"] or {}).get("app", [])
        if all(application["runningContainers"] <= 0 for application in applications):
            return applications
        time.sleep(1)


def markdown(results: list[Result]) -> str:
    """START is first, and is left out of the means."""

    def shares(result: Result) -> list[float]:
        stock, ours = result.sides.get("stock"), result.sides.get("ours")
        if not stock or not ours:
            return []
        return [
            ours.wall_seconds / stock.wall_seconds,
            ours.container_seconds / stock.container_seconds,
        ]

    def row(result: Result) -> list[str]:
        runs = [result.sides.get(side) for side in ("stock", "ours")]
        figures = ["wall_seconds", "container_seconds", "applications", "tasks", "cpu_seconds"]
        pairs = [
            " / ".join(f"{getattr(run, figure):.0f}" if run else "-" for run in runs)
            for figure in figures
        ]
        percents = [f"{share:.0%}" for share in shares(result)] or ["", ""]
        return [result.workload.name, *percents, *pairs, result.verdict]

    header = ["Script", "Wall", "Containers", "Wall, s", "Container-seconds", "Jobs", "Tasks"]
    lines = markdown_table([[*header, "Task CPU, s", "Rows"], *map(row, results)])
    lines += ["", "Percentages are ours of stock's, and pairs are stock / ours."]
    if compared := [shares(result) for result in results[1:] if shares(result)]:
        wall, containers = (geometric_mean(column) for column in zip(*compared, strict=True))
        lines.append(f"Geometric means: wall {wall:.0%}, containers {containers:.0%}.")
    return "\n".join(lines) + "\n"
