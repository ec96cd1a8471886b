"""Reduces a run's output to what must agree with stock's, so that the output need not be kept."""

import json
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench.workloads import Workload

DELIMITER = b"|"
# Stock adds doubles in no fixed order, so the last digits of its sums are not promised.
TOLERANCE = 1e-10


@dataclass
class Digest:
    rows: int = 0
    checksum: int = 0
    """Of the lines of each directory in any order, without their inexact columns."""
    layout: int = 0
    """A checksum of the part files and the order of their rows, as far as stock promises them."""
    inexact: list[list[float]] = field(default_factory=list)
    """For each line, the checksum of its exact columns and then the values of the inexact ones."""

    def has_rows_of(self, other: Digest) -> bool:
        return (self.rows, self.checksum) == (other.rows, other.checksum) and all(
            math.isclose(ours, theirs, rel_tol=TOLERANCE)
            for row, other_row in zip(sorted(self.inexact), sorted(other.inexact), strict=True)
            for ours, theirs in zip(row, other_row, strict=True)
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str) -> Digest:
        return Digest(**json.loads(text))

    def add_to_layout(self, content: bytes) -> None:
        self.layout = zlib.crc32(content, self.layout)

    def set_aside(self, line: bytes, inexact_columns: list[int]) -> bytes:
        """Keeps the line's inexact values, and returns the line without them."""
        fields = line.removesuffix(b"\n").split(DELIMITER)
        values = []
        for column in inexact_columns:
            if fields[column] and math.isfinite(value := float(fields[column])):
                values.append(value)
                fields[column] = b"~"
        rest = DELIMITER.join(fields) + b"\n"
        self.inexact.append([zlib.crc32(rest), *values])
        return rest


def digest(output: Path, workload: Workload) -> Digest:
    result = Digest()
    promise, inexact_columns = workload.promise, workload.inexact_columns
    files = sorted(file for file in output.rglob("[!._]*") if file.is_file())
    # On Tez a part's name holds the numbers of its vertex and output, which depend on the plan.
    names = [re.sub(r"-v\d+-o\d+", "", str(file.relative_to(output))) for file in files]
    if promise:
        result.add_to_layout(" ".join(names).encode())
    for file, name in zip(files, names, strict=True):
        weight = 1 + zlib.crc32(bytes(file.parent.relative_to(output)))
        if promise in ("parts", "keys"):
            result.add_to_layout(name.encode())
        for lines in batches(file):
            if inexact_columns:
                lines = [result.set_aside(line, inexact_columns) for line in lines]
            result.rows += len(lines)
            result.checksum += weight * sum(map(zlib.crc32, lines))
            if promise == "keys":
                lines = [line.partition(DELIMITER)[0] + b"\n" for line in lines]
            if promise:
                result.add_to_layout(b"".join(lines))
    return result


def batches(file: Path) -> Iterator[list[bytes]]:
    with file.open("rb") as stream:
        while lines := stream.readlines(1 << 20):
            yield lines
