"""CPython's workload: everyday processing of records, text and source code."""

import ast
import csv
import difflib
import heapq
import json
import pickle
import re
import sys
import textwrap
from collections import Counter, defaultdict
from datetime import date
from html.parser import HTMLParser
from pathlib import Path


class Order:
    def __init__(self, row: list[str]) -> None:
        self.customer, self.region, self.item = row[1:4]
        self.amount, self.price = int(row[4]), float(row[5])
        self.day = date.fromisoformat(row[6])

    @property
    def total(self) -> float:
        return self.amount * self.price


class TagCounter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags[tag] += 1 + len(attrs)


def report_orders(text: str) -> None:
    orders = [Order(row) for row in csv.reader(text.splitlines())]
    revenue: defaultdict[tuple[str, int], float] = defaultdict(float)
    for order in orders:
        revenue[order.region, order.day.month] += order.total
    for (region, month), total in heapq.nlargest(5, revenue.items(), key=lambda row: row[1]):
        print(f"{region:>8} {month:02} {total:12.2f}")
    orders.sort(key=lambda order: (order.customer, -order.total))
    print(len(pickle.loads(pickle.dumps(orders))), len({order.item for order in orders}))


def report_text(text: str) -> None:
    print(Counter(word.lower() for word in re.findall(r"[A-Za-z']+", text)).most_common(5))
    wide, narrow = (textwrap.wrap(text[:100_000], width) for width in (72, 70))
    print(sum(line.startswith("+") for line in difflib.unified_diff(wide, narrow)))


def report_documents(folder: Path) -> None:
    data = json.loads((folder / "data.json").read_bytes())
    print(len(json.dumps(data, indent=1, sort_keys=True)))
    counter = TagCounter()
    counter.feed((folder / "page.html").read_text("latin-1"))
    print(counter.tags.most_common(3))


def report_source(path: str) -> None:
    tree = ast.parse(Path(path).read_bytes())
    print(len(ast.unparse(tree)), len(compile(tree, "module", "exec").co_consts))


inputs = Path(sys.argv[1])
report_orders((inputs / "orders").read_text("ascii"))
report_text((inputs / "text").read_text("latin-1"))
report_documents(inputs)
report_source(difflib.__file__)
