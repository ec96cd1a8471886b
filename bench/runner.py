"""Runs one workload as a process, and measures it."""

import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import ClassVar

from bench import ROOT
from bench.data import Data
from bench.digest import Digest, digest
from bench.workloads import SCRIPTS, Workload

DUCKDB = "import duckdb, sys; duckdb.connect().execute(sys.argv[1])"


@dataclass(frozen=True)
class Measurement:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: Digest
    left_to_pig: int
    """How many operators the planner did not take."""
    tasks: int = 0
    """This and what follows are known on a cluster only."""
    applications: int = 0
    container_seconds: int = 0


class RunFailed(Exception):
    pass


@dataclass(frozen=True)
class Runner:
    data: Data
    results: Path
    engine: str
    properties: list[str]
    start_repeats: ClassVar[int] = 5

    @property
    def output(self) -> Path:
        return self.results / "output"

    def stock(self, workload: Workload) -> Measurement:
        command = self.command(workload, workload.stock_file)
        return self.measure(workload, command, "stock", {"PIGIRON_JAR": "none"})

    def ours(self, workload: Workload) -> Measurement:
        command = self.command(workload, workload.file)
        return self.measure(workload, command, "ours", {})

    def duckdb(self, workload: Workload) -> Measurement:
        data = quoted(self.data.folder_for(workload))
        text = Template((SCRIPTS / "tables.sql").read_text()).substitute(data=data)
        # A view needs its file, and only the workload's own have been generated.
        setup, *views = text.split("CREATE VIEW ")
        used = [view for view in views if f"{view.split()[0]}.tbl" in workload.inputs]
        tables = "CREATE VIEW ".join([setup, *used])
        copy = f"COPY ({workload.sql.read_text()}) TO '{quoted(self.output)}'"
        options = "(FORMAT csv, DELIMITER '|', HEADER false, PER_THREAD_OUTPUT)"
        command = [sys.executable, "-c", DUCKDB, f"{tables} {copy} {options}"]
        return self.measure(workload, command, "duckdb", {})

    def command(self, workload: Workload, file: Path) -> list[str]:
        values = {"data": self.data.folder_for(workload), "out": self.output}
        if file.suffix == ".job":
            arguments = [Template(word).substitute(values) for word in file.read_text().split()]
            return [str(ROOT / "bench/sample-job"), *arguments]
        command = [str(ROOT / "bin/pig"), *(f"-D{setting}" for setting in self.properties)]
        for name, value in {**values, "helpers": ROOT / "build/bench/helpers.jar"}.items():
            command += ["-p", f"{name}={value}"]
        return [*command, "-x", self.engine, str(file)]

    def fetch_output(self) -> None:
        """A local run has written it here already."""

    def measure(
        self, workload: Workload, command: list[str], side: str, environment: dict[str, str]
    ) -> Measurement:
        name = f"{workload.name}.{side}"
        logs = self.results / "logs"
        logs.mkdir(parents=True, exist_ok=True)
        log = logs / f"{name}.log"
        shutil.rmtree(self.output, ignore_errors=True)
        with log.open("wb") as sink:
            began = time.perf_counter()
            process = subprocess.Popen(
                command, stdout=sink, stderr=sink, cwd=logs, env=os.environ | environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall_seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RunFailed(f"{name} failed; see {log}")
        self.fetch_output()
        output = digest(self.output, workload)
        shutil.rmtree(self.output)
        return Measurement(
            wall_seconds,
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            output,
            len(re.findall(rb"pigiron: .*: left to Pig", log.read_bytes())),
        )


def quoted(path: Path) -> str:
    return str(path).replace("'", "''")
