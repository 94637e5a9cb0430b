#!/usr/bin/env python3
"""inputs.py KIND SIZE: prints an input for a run that is short enough to record.

The corpus's own workloads would take hours to record for every edit.
"""

import json
import random
import sys


def words(rng: random.Random, count: int) -> str:
    """Returns made-up words, of which a few are common and most are rare."""
    syllables = [a + b for a in "bdfgklmnprstv" for b in ("a", "e", "i", "o", "un", "er")]
    numbers = (int(rng.paretovariate(0.35)) for _ in range(count))
    return " ".join("".join(syllables[n // 78**i % 78] for i in range(1 + n % 4)) for n in numbers)


def text(rng: random.Random, size: int) -> str:
    return "".join(words(rng, rng.randint(3, 14)) + ".\n" for _ in range(size))


def records(rng: random.Random, size: int) -> str:
    return json.dumps(
        [
            {"id": i, "name": words(rng, 2), "tags": words(rng, 3).split(), "note": words(rng, 8)}
            for i in range(size)
        ]
    )


def pairs(rng: random.Random, size: int) -> str:
    """Returns the edges of a graph without cycles."""
    edges = (sorted(rng.sample(range(size), 2)) for _ in range(size))
    return "".join(f"{first} {second}\n" for first, second in edges)


def yaml(rng: random.Random, size: int) -> str:
    return "".join(
        f'- id: {i}\n  name: "{words(rng, 3)}"\n  tags: [{words(rng, 1)}, {words(rng, 1)}]\n'
        f"  note:\n    text: {words(rng, rng.randint(2, 20))}\n"
        for i in range(size)
    )


def xml(rng: random.Random, size: int) -> str:
    def item() -> str:
        return (
            f'<item name="{words(rng, 2)}" priority="{rng.randrange(9)}">{words(rng, 12)}</item>\n'
        )

    groups = ("".join(item() for _ in range(rng.randint(100, 500))) for _ in range(size))
    return "<all>" + "".join(f"<group>{group}</group>" for group in groups) + "</all>\n"


def formula(rng: random.Random, size: int) -> str:
    variables, clauses = size, size * 22 // 5
    rows = (
        " ".join(str(v * rng.choice((1, -1))) for v in rng.sample(range(1, variables + 1), 3))
        for _ in range(clauses)
    )
    return f"p cnf {variables} {clauses}\n" + "".join(f"{row} 0\n" for row in rows)


def lua(rng: random.Random, size: int) -> str:
    return f"""local counts, list = {{}}, {{}}
        for word in ("{words(rng, size)}"):gmatch("%a+") do
          counts[word] = (counts[word] or 0) + 1
          list[#list + 1] = {{name = word .. #list % 500, size = #word}}
        end
        print(#list)"""


def javascript(rng: random.Random, size: int) -> str:
    return f"""var all = "{words(rng, size)}".split(" ");
        function count(list, round) {{
          var counts = {{}}, rows = [], sum = 0;
          for (var i = 0; i < list.length; i++) {{
            counts[list[i]] = (counts[list[i]] || 0) + 1;
            rows.push({{name: list[i] + "s", size: (i * round) & 255}});
            for (var j = 0; j < 8; j++) sum += rows[i].size * j;
          }}
          return sum;
        }}
        for (var round = 0; round < 3; round++) print(count(all, round));"""


KINDS = {f.__name__: f for f in (text, records, pairs, yaml, xml, formula, lua, javascript)}

if __name__ == "__main__":
    print(KINDS[sys.argv[1]](random.Random(1), int(sys.argv[2])), end="")
