"""Generates the input files, each when a workload first names it."""

import csv
import gzip
import os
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
            "lineitem.escape": lambda file: self.write_with_comments(file, b"\\|"),
            "lineitem.null": lambda file: self.write_with_comments(file, b"NULL", keeps=False),
            "lineitem.charset": lambda file: self.write_with_comments(file, b"\xe9"),
            "lineitem.header": self.write_with_header,
            "lineitem.long": self.write_long_lines,
            "lineitem.avro": self.write_avro,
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

    def write_with_comments(self, file: Path, text: bytes, keeps: bool = True) -> None:
        """Adds `text` to every tenth comment, or puts it in that comment's place."""
        with file.open("wb") as out:
            for row, line in enumerate(self.lineitems(HEAD_ROWS)):
                start, comment, _ = line.rsplit(b"|", 2)
                changed = b"%s|%s%s|\n" % (start, comment if keeps else b"", text)
                out.write(line if row % 10 else changed)

    def write_with_header(self, file: Path) -> None:
        with file.open("wb") as out:
            out.write(b"".join(b"column%d|" % number for number in range(16)) + b"\n")
            out.writelines(self.lineitems(HEAD_ROWS))

    def write_long_lines(self, file: Path) -> None:
        with file.open("wb") as out:
            out.writelines(line[:-1] * 16 + b"\n" for line in self.lineitems(WIDE_ROWS))

    def write_avro(self, folder: Path) -> None:
        parameters = ["-p", f"text={self.ensure('lineitem.head')}", "-p", f"out={folder}"]
        subprocess.check_call(
            [ROOT / "bin/pig", *parameters, ROOT / "bench/to-avro.pig"],
            env=os.environ | {"PIGIRON_JAR": "none", "PIG_VERSION": "0.17"},
        )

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
