"""What the generators share: seeded choices and writing a table."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

Rows = Iterator[Sequence[object]]
T = TypeVar("T")


class Dice:
    """Draws only from `random()`, whose sequence Python keeps the same in every version."""

    def __init__(self, seed: str) -> None:
        self.fraction = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit)

    def skewed(self, limit: int) -> int:
        """Like `below`, but half of the draws fall in the lowest 3%."""
        return int(self.fraction() ** 5 * limit)

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.fraction() * len(choices))]

    def sometimes(self, probability: float, value: T) -> T | str:
        """The value, or else an empty field, which Pig loads as a null."""
        return value if self.fraction() < probability else ""

    def day(self) -> str:
        return f"2024-03-{1 + self.below(30):02}"


def scaled(rows: int, scale: float) -> int:
    return max(10, round(rows * scale))


def write(path: Path, delimiter: str, rows: Callable[[Dice], Rows]) -> None:
    """The file's name is the seed, so changing one table leaves the others as they were."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(delimiter.join(map(str, row)) + "\n" for row in rows(Dice(path.name)))
