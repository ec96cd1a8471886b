"""Generates the input files, each when a workload first names it."""

import csv
import gzip
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from bench import ROOT
from bench.workloads import Workload

# At scale 1, these give stock Pig about ten seconds of work.
HEAD_ROWS = 3_000_000
CSV_ROWS = 1_500_000
WIDE_ROWS = 300_000
WIDE_COLUMNS = 500
SMALL_FILES = 5_000


class Data:
    def __init__(self, directory: Path, scale: float) -> None:
        self.directory = directory
        self.scale = scale
        self.writers: dict[str, Callable[[Path], None]] = {
            "lineitem.head": lambda file: self.write_records(file, b"\n"),
            "lineitem.ctrl-b": lambda file: self.write_records(file, b"\x02"),
            "lineitem.eor": lambda file: self.write_records(file, b"<eor>"),
            "lineitem.csv": self.write_csv,
            "lineitem.gz": self.write_gzip,
            "lineitem.small-files": self.write_small_files,
            "wide.tsv": self.write_wide,
        }

    def folder_for(self, workload: Workload) -> Path:
        """What the workload's `$data` stands for, with its inputs in place."""
        if generator := workload.generator:
            return self.ensure(
                generator.parent.name,
                lambda folder: subprocess.check_call([generator, folder, f"{self.scale:f}"]),
            )
        for name in sorted(workload.inputs):
            self.ensure(name)
        return self.directory

    def ensure(self, name: str, write: Callable[[Path], object] | None = None) -> Path:
        path = self.directory / name
        if not path.exists():
            write = write or (self.write_table if name.endswith(".tbl") else self.writers.get(name))
            if write is None:
                raise SystemExit(f"error: {path} is missing, and bench/data.py cannot write it.")
            print(f"generating {path}", flush=True)
            # Moved into place when whole, so that an interrupted run leaves no short file.
            scratch = self.directory / f"{name}.unfinished"
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(parents=True)
            write(scratch / name)
            (scratch / name).rename(path)
            scratch.rmdir()
        return path

    def write_table(self, file: Path) -> None:
        tools = subprocess.check_output([ROOT / "scripts/tool", "python", "bench"], text=True)
        options = [f"--scale-factor={self.scale}", f"--tables={file.stem}", "--quiet"]
        generator = Path(tools.strip()) / "tpchgen-cli"
        subprocess.check_call([generator, "tbl", *options, f"--output-dir={file.parent}"])

    def lineitems(self, rows_at_scale_1: int) -> Iterator[bytes]:
        with self.ensure("lineitem.tbl").open("rb") as lines:
            yield from islice(lines, round(rows_at_scale_1 * self.scale))

    def write_records(self, file: Path, delimiter: bytes) -> None:
        with file.open("wb") as out:
            out.writelines(line[:-1] + delimiter for line in self.lineitems(HEAD_ROWS))

    def write_csv(self, file: Path) -> None:
        with file.open("w", newline="") as out:
            rows = (line.decode().split("|")[:-1] for line in self.lineitems(CSV_ROWS))
            csv.writer(out).writerows(rows)

    def write_gzip(self, file: Path) -> None:
        with self.ensure("lineitem.head").open("rb") as plain, gzip.open(file, "wb", 4) as out:
            shutil.copyfileobj(plain, out)

    def write_small_files(self, folder: Path) -> None:
        folder.mkdir()
        lines = self.lineitems(HEAD_ROWS)
        rows_per_file = max(1, round(HEAD_ROWS * self.scale / SMALL_FILES))
        for number in range(SMALL_FILES):
            (folder / f"part-{number:05}").write_bytes(b"".join(islice(lines, rows_per_file)))

    def write_wide(self, file: Path) -> None:
        generator = random.Random(1)
        values = [str(generator.randrange(1000)) for _ in range(100_000)]
        with file.open("w") as out:
            for row in range(round(WIDE_ROWS * self.scale)):
                first = generator.randrange(len(values) - WIDE_COLUMNS)
                out.write("\t".join([str(row), *values[first : first + WIDE_COLUMNS - 1]]) + "\n")
