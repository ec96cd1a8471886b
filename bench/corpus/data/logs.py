"""What a made-up web site writes: requests with ctrl-A fields, raw access lines, and JSON."""

import json
from pathlib import Path

from bench.corpus.data.shop import (
    AGENTS,
    COUNTRIES,
    GIVEN_NAMES,
    NOUNS,
    STATUSES,
    address,
    sku,
    user_id,
)
from bench.corpus.data.tables import Dice, Rows, scaled, write

SECTIONS = ["product", "product", "basket", "search", "help"]
TAGS = ["cheap", "sturdy", "late", "très bien", "broken"]


def login(number: int) -> str:
    return f"{GIVEN_NAMES[number % len(GIVEN_NAMES)]}_{number}"


class Site:
    """Each method yields the rows of one file."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.member_count = scaled(200_000, scale)

    def requests(self, dice: Dice) -> Rows:
        for number in range(scaled(1_000_000, self.scale)):
            who = dice.sometimes(0.9, login(dice.skewed(self.member_count * 11 // 10)))
            page = f"{dice.pick(SECTIONS)}/{dice.pick(NOUNS)}/{sku(dice.below(50_000))}"
            query = f"session={user_id(number)}{user_id(number + 1)}&utm_source=newsletter"
            yield number, who, f"https://shop.example/en/{page}?{query}", dice.below(90_000)

    def members(self, dice: Dice) -> Rows:
        for number in range(self.member_count):
            town = dice.sometimes(0.9, dice.pick(dice.pick(COUNTRIES)[4]))
            yield login(number), town, dice.pick(["basic", "basic", "gold", "staff", ""])

    def access(self, dice: Dice) -> Rows:
        for _ in range(scaled(900_000, self.scale)):
            user = dice.below(self.member_count)
            clock = f"{dice.below(24):02}:{dice.below(60):02}:{dice.below(60):02}"
            time = f"[{1 + dice.below(30):02}/Mar/2024:{clock} +0000]"
            request = f'"GET /{dice.pick(SECTIONS)}/{sku(dice.below(50_000))} HTTP/1.1"'
            size = "-" if dice.chance(0.02) else dice.below(90_000)
            answer = dice.pick(STATUSES), size, f'"{dice.pick(AGENTS)}"'
            yield address(user), "-", user_id(user), time, request, *answer

    def reviews(self, dice: Dice) -> Rows:
        for _ in range(scaled(500_000, self.scale)):
            review = {
                "sku": sku(dice.skewed(scaled(50_000, self.scale))),
                "user": user_id(dice.below(self.member_count)),
                "stars": 1 + dice.below(5),
                "tags": [{"tag": dice.pick(TAGS)} for _ in range(dice.below(4))],
            }
            yield (json.dumps(review),)


def generate(folder: Path, scale: float) -> None:
    site = Site(scale)
    write(folder / "requests.txt", "\x01", site.requests)
    write(folder / "members.txt", "\x01", site.members)
    write(folder / "access.log", " ", site.access)
    write(folder / "reviews.json", "", site.reviews)
