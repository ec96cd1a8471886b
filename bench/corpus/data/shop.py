"""A made-up web shop: untyped columns, text keys, nulls, dirt and text in several scripts."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from bench.corpus.data.tables import Dice, Rows, scaled, write

COUNTRIES = [
    ("DE", "Deutschland", "EUR", 1.0, ["Köln", "Berlin", "Gießen"]),
    ("FR", "France", "EUR", 1.0, ["Orléans", "Paris", "Besançon"]),
    ("US", "United States", "USD", 1.08, ["Austin", "Boston", "San José"]),
    ("GB", "United Kingdom", "GBP", 0.85, ["Leeds", "London"]),
    ("PL", "Polska", "PLN", 4.31, ["Łódź", "Kraków"]),
    ("UA", "Україна", "UAH", 42.3, ["Київ", "Львів"]),
    ("GR", "Ελλάδα", "EUR", 1.0, ["Αθήνα", "Πάτρα"]),
    ("JP", "日本", "JPY", 163.2, ["東京", "大阪"]),
]
GIVEN_NAMES = [
    "Ann",
    "Ben",
    "Chloé",
    "David",
    "Emma",
    "Jürgen",
    "Małgorzata",
    "Олена",
    "Sam",
    "さくら",
]
FAMILY_NAMES = ["Brown", "García", "Jones", "Lee", "Müller", "Smith", "Weiß", "Коваль", "佐藤"]
ADJECTIVES = [
    "Red",
    "Large",
    "Small",
    "Classic",
    "Wireless",
    "Organic",
    "Steel",
    "Größer",
    "Légère",
    "Soft",
]
NOUNS = [
    "kettle",
    "lamp",
    "chair",
    "jacket",
    "cable",
    "Tent",
    "MUG",
    "rucksack",
    "crêpe pan",
    "чайник",
    "急須",
]
CATEGORIES = ["home", "garden", "clothes", "electronics", "café", "sport", "toys"]
SUPPLIERS = ["Acme", "ACME ", " Nordwerk", "Élan", "élan", "Kōbō", "Bulk & Co"]
AGENTS = [
    *["Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/122.0 Safari/537.36"]
    * 9,
    *["Mozilla/5.0 (iPhone; CPU iPhone OS 17_3 like Mac OS X) AppleWebKit/605.1.15 Safari/604.1"]
    * 5,
    *["Mozilla/5.0 (X11; Linux x86_64; rv:123.0) Gecko/20100101 Firefox/123.0"] * 3,
    "Mozilla/5.0 (compatible; ExampleBot/2.1)",
    "curl/8.5.0",
    "",
]
REFERRERS = [
    "https://www.search.example/",
    "https://search.example/ads",
    "http://news.example/a/1",
    "",
    "",
]
MAIL_HOSTS = ["@mail.example", "@mail.example", "@Post.Example", " at mail"]
STATUSES = [200] * 16 + [302, 304, 404, 500]
DEPOTS = [f"depot-{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
FIRST_OF_MARCH = 1_709_251_200


def user_id(number: int) -> str:
    return f"u{number * 2_654_435_761 % 2**32:08x}"


def sku(number: int) -> str:
    return f"SKU-{number:08}"


def address(number: int) -> str:
    return f"10.{number >> 16 & 255}.{number >> 8 & 255}.{number & 255}"


def title(dice: Dice) -> str:
    return f"{dice.pick(ADJECTIVES)} {dice.pick(NOUNS)}{dice.sometimes(0.01, ' 🎁')}"


class Shop:
    """Each method yields the rows of one table."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.user_count = scaled(200_000, scale)
        self.product_count = scaled(50_000, scale)

    def visits(self) -> Iterator[tuple[int, int, int]]:
        """Who looked at what and when. Clicks and purchases share these, so that they join."""
        dice = Dice("visits")
        while True:
            yield (
                dice.below(self.user_count),
                dice.skewed(self.product_count),
                dice.below(30 * 86_400),
            )

    def clicks(self, dice: Dice) -> Rows:
        left = scaled(900_000, self.scale)
        for user, product, second in self.visits():
            who, agent = dice.sometimes(0.85, user_id(user)), dice.pick(AGENTS)
            for _ in range(1 + dice.below(4)):
                second += dice.skewed(4_000)
                day, clock = 1 + second // 86_400, second % 86_400
                time = f"2024-03-{day:02}T{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02}Z"
                item, query = ("", title(dice)) if dice.chance(0.3) else (sku(product), "")
                url = f"/product/{item}?lang=en" if item else f"/search?page={dice.below(5)}"
                url += dice.sometimes(0.3, f"&utm_campaign=spring{dice.below(12)}&utm_medium=web")
                method = "POST" if dice.chance(0.05) else "GET"
                size = "-" if dice.chance(0.01) else dice.below(90_000)
                request = (
                    address(user),
                    method,
                    url,
                    dice.pick(STATUSES),
                    size,
                    dice.pick(REFERRERS),
                )
                yield time, FIRST_OF_MARCH + second, who, *request, agent, item, query
                left -= 1
                if not left:
                    return

    def purchases(self, dice: Dice) -> Rows:
        visits = islice(self.visits(), scaled(800_000, self.scale))
        for number, (user, product, second) in enumerate(visits):
            day, coupon = f"2024-03-{1 + second // 86_400:02}", dice.sometimes(0.2, "SPRING10")
            yield (
                number,
                day,
                user_id(user),
                sku(product),
                dice.below(6),
                99 + dice.below(20_000),
                coupon,
            )

    def users(self, dice: Dice) -> Rows:
        for number in range(self.user_count):
            code, _, _, _, cities = dice.pick(COUNTRIES)
            name = f"{dice.sometimes(0.1, ' ')}{dice.pick(GIVEN_NAMES)} {dice.pick(FAMILY_NAMES)}"
            email = f"Shopper{number}{dice.pick(MAIL_HOSTS)}"
            place = dice.sometimes(0.97, code), dice.sometimes(0.9, dice.pick(cities))
            plan, age = (
                dice.pick(["free", "free", "plus", "pro"]),
                dice.pick([18 + dice.below(60), "n/a", ""]),
            )
            yield user_id(number), name, dice.sometimes(0.98, email), *place, plan, dice.day(), age

    def products(self, dice: Dice) -> Rows:
        """Sorted by SKU, like the stock."""
        for number in range(self.product_count):
            brand = dice.sometimes(0.95, f"Brand {dice.skewed(300)}")
            yield sku(number), title(dice), dice.pick(CATEGORIES), brand, 99 + dice.below(20_000)

    def blocked(self, dice: Dice) -> Rows:
        for number in range(0, self.user_count, 20):
            yield address(number), dice.pick(["scraping", "fraud", ""])

    def offers(self, dice: Dice) -> Rows:
        for number in range(scaled(700_000, self.scale)):
            code = sku(dice.below(self.product_count * 11 // 10))
            code = dice.pick([code, code, code.lower(), f" {code} "])
            euros, cents = dice.below(200), f"{dice.below(100):02}"
            price = dice.pick([f"{euros}.{cents}"] * 5 + [f"{euros},{cents} €"] * 3 + ["n/a"])
            words = f"{title(dice)}{dice.pick([' ', '  ', ' - '])}{dice.pick(CATEGORIES)} "
            stock = dice.pick([dice.below(500), dice.below(20), "many", ""])
            updated = f"{dice.day()} {dice.below(24):02}:{dice.below(60):02}"
            yield (
                number,
                dice.pick(SUPPLIERS),
                code,
                words,
                dice.sometimes(0.99, price),
                stock,
                updated,
            )

    def stock(self, dice: Dice) -> Rows:
        for number in range(self.product_count):
            for depot in DEPOTS:
                if dice.chance(0.9):
                    yield sku(number), depot, dice.sometimes(0.99, dice.below(400)), dice.day()

    def stock_changes(self, dice: Dice) -> Rows:
        for number in range(self.product_count):
            for depot in DEPOTS:
                if dice.chance(0.1):
                    yield (
                        sku(number),
                        depot,
                        dice.pick(["set", "set", "set", "delete"]),
                        dice.below(400),
                    )

    def events(self, dice: Dice) -> Rows:
        for _ in range(scaled(700_000, self.scale)):
            variant = dice.sometimes(0.7, f"variant#{dice.pick('ABC')},")
            properties = f"[{variant}millis#{dice.below(3_000)},screen#{dice.pick(CATEGORIES)}]"
            yield (
                user_id(dice.below(self.user_count)),
                dice.pick(["open", "scroll", "checkout"]),
                properties,
            )


def generate(folder: Path, scale: float) -> None:
    shop = Shop(scale)
    write(folder / "countries.tsv", "\t", lambda _: (country[:4] for country in COUNTRIES))
    write(folder / "offers.txt", ";", shop.offers)
    tables = shop.clicks, shop.purchases, shop.users, shop.products, shop.blocked, shop.events
    for table in (*tables, shop.stock, shop.stock_changes):
        write(folder / f"{table.__name__.replace('_', '-')}.tsv", "\t", table)
