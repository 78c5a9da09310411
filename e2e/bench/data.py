"""Seeded files for the benchmark. The lab and Spark both run this, so they read the same bytes."""

import json
import os
import random
from collections.abc import Callable

STORES = ["NORTH", "SOUTH", "EAST", "WEST", "HARBOUR", "AIRPORT", "ONLINE"]
WORDS = ["left at door", "gift, wrapped", 'said \\"thanks\\"', "café order", "call first", "fragile, this way up"]
ORDERS_HEADER = "order_id,store,quantity,unit_price"

type Line = Callable[[random.Random, int], str]


def order(rng: random.Random, number: int, bad_share: float = 0.001) -> str:
    quantity = "two" if rng.random() < bad_share else number % 9 + 1
    return f"{number},{STORES[number % 7]},{quantity},{rng.random() * 90:.2f}"


def half_bad_order(rng: random.Random, number: int) -> str:
    return order(rng, number, 0.5)


def wide_row(rng: random.Random, number: int) -> str:
    return ",".join([str(number), *(f"{rng.getrandbits(16)},w{rng.getrandbits(8)}" for _ in range(30))])


def quoted_row(rng: random.Random, number: int) -> str:
    return f'{number},"{rng.choice(WORDS)}; {rng.choice(WORDS)}","2026-03-{number % 28 + 1:02}T10:{number % 60:02}:00Z"'


def json_order(rng: random.Random, number: int) -> str:
    price = f"{rng.random() * 90:.2f}"
    return f'{{"order_id":{number},"store":"{STORES[number % 7]}","quantity":{number % 9 + 1},"unit_price":{price}}}'


def nested_event(rng: random.Random, number: int) -> str:
    items = [{"sku": f"s{rng.getrandbits(10)}", "count": count + 1} for count in range(number % 4)]
    return json.dumps(
        {"id": number, "user": {"name": f"u{number % 5000}", "geo": {"lat": rng.random()}}, "items": items}
    )


def land(folder: str, line: Line, header: str, files: int, rows: int, first: int = 0) -> None:
    """Writes `files` files of `rows` rows each, numbered from `first`."""
    os.makedirs(folder, exist_ok=True)
    for index in range(first, first + files):
        rng = random.Random(index)
        lines = [line(rng, index * rows + row) for row in range(rows)]
        with open(f"{folder}/part-{index:06}.{'csv' if header else 'json'}", "w", encoding="utf-8") as file:
            file.write("\n".join([header, *lines] if header else lines) + "\n")
