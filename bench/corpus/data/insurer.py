"""A made-up insurer, whose table of policies has 200 columns."""

from collections.abc import Callable
from pathlib import Path

from bench.corpus.data.tables import Dice, Rows, scaled, write

BRANCHES = 120
LEADING_COLUMNS = (
    "policy:long, branch:int, product:chararray, started:chararray, status:chararray, premium:long"
)

# The name, type, number and values of each family of further columns.
FAMILIES: list[tuple[str, str, int, Callable[[Dice], object]]] = [
    ("answer", "chararray", 64, lambda dice: dice.pick(["yes", "no", "no", "unsure", "declined"])),
    ("count", "int", 65, lambda dice: dice.below(100)),
    ("score", "double", 65, lambda dice: dice.below(10_000) / 100),
]


def policies(dice: Dice, count: int) -> Rows:
    # Rows are put together from ready runs of values; drawing every field would take minutes.
    runs = [
        [
            ",".join(str(dice.sometimes(0.97, value(dice))) for _ in range(width))
            for _ in range(min(count, 2_000))
        ]
        for _, _, width, value in FAMILIES
    ]
    for number in range(count):
        product = dice.pick(["motor", "home", "travel", "pet"])
        status = dice.pick(["active", "active", "active", "lapsed", "void"])
        premium = 5_000 + dice.below(195_000)
        yield (
            number,
            dice.below(BRANCHES),
            product,
            dice.day(),
            status,
            premium,
            *map(dice.pick, runs),
        )


def claims(dice: Dice, count: int) -> Rows:
    for number in range(count):
        cause = dice.pick(["storm", "theft", "collision", "fire", "UNKNOWN", "unknown"])
        yield number, dice.below(count), dice.day(), cause, dice.skewed(900_000)


def branches(dice: Dice) -> Rows:
    for number in range(BRANCHES):
        yield number, f"Town {number}", dice.pick(["north", "east", "south", "west"])


def generate(folder: Path, scale: float) -> None:
    count = scaled(280_000, scale)
    write(folder / "policies.csv", ",", lambda dice: policies(dice, count))
    write(folder / "claims.csv", ",", lambda dice: claims(dice, count))
    write(folder / "branches.csv", ",", branches)
    further = [
        f"{name}{number + 1}:{kind}" for name, kind, width, _ in FAMILIES for number in range(width)
    ]
    schema = ", ".join([LEADING_COLUMNS, *further])
    load = f"LOAD '$data/policies.csv' USING PigStorage(',') AS ({schema})"
    (folder / "policies.macro").write_text(
        f"DEFINE load_policies() RETURNS t {{\n  $t = {load};\n}};\n"
    )
