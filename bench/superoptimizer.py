"""Runs examples/search.c on ten functions with three costs, and times what each finds.

Usage: python bench/superoptimizer.py search STATIC-MODEL > found.json
       python bench/superoptimizer.py time found.json

Only the second step needs a quiet machine.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

import cyclecast

# Each has its C, and that C translated word for word, which is where the search starts.
FUNCTIONS = {
    "clear the lowest one": ("x & (x - 1)", "mov eax, edi; sub eax, 1; and eax, edi"),
    "mask the trailing zeros": (
        "~x & (x - 1)",
        "mov eax, edi; not eax; sub edi, 1; and eax, edi",
    ),
    "clear the lowest run of ones": (
        "((x | (x - 1)) + 1) & x",
        "mov eax, edi; sub eax, 1; or eax, edi; add eax, 1; and eax, edi",
    ),
    "absolute value": (
        "(x ^ ((int)x >> 31)) - ((int)x >> 31)",
        "mov ecx, edi; sar ecx, 31; mov eax, edi; xor eax, ecx; sub eax, ecx",
    ),
    "sign": (
        "((int)x >> 31) | (-x >> 31)",
        "mov eax, edi; sar eax, 31; neg edi; shr edi, 31; or eax, edi",
    ),
    "maximum": (
        "y ^ ((x ^ y) & -((int)x > (int)y))",
        "mov eax, 0; cmp edi, esi; setg al; neg eax; xor edi, esi; and eax, edi; xor eax, esi",
    ),
    "average, rounded up": (
        "(x | y) - ((x ^ y) >> 1)",
        "mov eax, edi; or eax, esi; xor edi, esi; shr edi, 1; sub eax, edi",
    ),
    "times 45": ("x * 45", "imul eax, edi, 45"),
    "linear form": (
        "9 * x + 5 * y + 3",
        "imul eax, edi, 9; imul esi, esi, 5; add eax, esi; add eax, 3",
    ),
    "hash step": (
        "(x << 13 | x >> 19) * 5 + y",
        "mov eax, edi; shl eax, 13; shr edi, 19; or eax, edi; imul eax, eax, 5; add eax, esi",
    ),
}
# This is the example's glue, which sets the next call's arguments.
GOALS = {"latency": "mov edi, eax; mov esi, eax", "throughput": "mov edi, ebx; mov esi, ebp"}
START, COMPILER = "start", "clang -O3"

# It shares no input with the example's tests. Most inputs have long runs of equal bits.
CHECKER = """
#include <stdio.h>
#include <stdlib.h>
unsigned reference(unsigned, unsigned);
extern unsigned (*candidates[])(unsigned, unsigned);
static unsigned input(void) {
  unsigned long bits = mrand48(), mask = 0;
  for (int runs = bits & 3; runs--;) mask ^= -1UL << ((bits >>= 6) & 31);
  return bits & 4 ? mask + (bits >> 3 & 3) - 2 : mrand48();
}
int main(void) {
  char is_wrong[100] = {0};
  for (int i = 0; i < 4000000; ++i) {
    unsigned x = input(), y = input();
    for (int c = 0; candidates[c]; ++c)
      if (candidates[c](x, y) != reference(x, y) && !is_wrong[c]) is_wrong[c] = printf("%d ", c);
  }
}
"""


class Row(TypedDict):
    goal: str
    function: str
    candidates: dict[str, list[str]]


def output_of(*command: str | Path, text: str = "") -> str:
    return subprocess.check_output(command, input=text, text=True)


def compiled(expression: str) -> str:
    """Returns clang's instructions for the function, without the return."""
    source = f"unsigned f(unsigned x, unsigned y) {{ return {expression}; }}"
    flags = ["-O3", "-march=native", "-masm=intel", "-S", "-xc", "-o-", "-"]
    lines = [line.split("#")[0] for line in output_of("clang-22", *flags, text=source).splitlines()]
    words = [line.split() for line in lines if line.startswith("\t") and line.strip()]
    return "; ".join(" ".join(line) for line in words if line[0][0] != "." and line != ["ret"])


def wrong_ones(texts: list[str], expression: str) -> set[str]:
    reference = f"unsigned reference(unsigned x, unsigned y) {{ return {expression}; }}"
    code = "".join(f"f{i}: {text}; ret\n" for i, text in enumerate(texts))
    table = "".join(f"f{i}, " for i in range(len(texts)))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "check.c").write_text(CHECKER + reference)
        Path(folder, "all.s").write_text(
            f".intel_syntax noprefix\n{code}.data\n.globl candidates\ncandidates: .quad {table}0\n"
            '.section .note.GNU-stack,""\n'
        )
        subprocess.check_call(["clang-22", "-O2", "check.c", "all.s"], cwd=folder)
        return {texts[int(index)] for index in output_of(Path(folder, "a.out")).split()}


def search(options: argparse.Namespace) -> None:
    costs = {"cyclecast": [], "static model": ["--model", options.model], "count": ["--count"]}
    common = [
        options.program,
        "--no-timing",
        f"--seconds={options.seconds}",
        f"--seed={options.seed}",
    ]
    rows: list[Row] = []
    for goal in GOALS:
        for name, (expression, start) in FUNCTIONS.items():
            candidates = {START: [start], COMPILER: [compiled(expression)]}
            for cost, flags in costs.items():
                goal_flags = ["--throughput"] if goal == "throughput" else []
                lines = output_of(*common, *flags, *goal_flags, start).splitlines()
                print(f"{goal}, {name}, {cost}: {lines[0]}", file=sys.stderr)
                candidates[cost] = [line[9:] for line in lines if line.startswith("finalist ")]
            everyone = sorted({text for texts in candidates.values() for text in texts})
            for wrong in wrong_ones(everyone, expression):
                print(f"dropped, as it is wrong: {wrong}", file=sys.stderr)
                for texts in candidates.values():
                    texts[:] = [text for text in texts if text != wrong]
            rows.append({"goal": goal, "function": name, "candidates": candidates})
    json.dump(rows, sys.stdout, indent=1)


def cycles_of(texts: list[str], goal: str) -> dict[str, float]:
    distinct = sorted(set(texts))
    codes = [cyclecast.assemble(f"{text}; {GOALS[goal]}") for text in distinct]
    cycles = {}
    for text, timed in zip(distinct, cyclecast.measure_many(codes), strict=True):
        if timed is None:
            raise SystemExit(f"cannot time {text}")
        print(f"{goal},{timed.cycles:.3f},{timed.is_clean},{text}", file=sys.stderr)
        cycles[text] = timed.cycles
    return cycles


def error_of(text: str, goal: str, timed: float) -> float:
    code = cyclecast.assemble(f"{text}; {GOALS[goal]}")
    return abs(cyclecast.Model().simulate(code).cycles - timed) / timed


def time_winners(options: argparse.Namespace) -> None:
    everything: list[Row] = json.loads(Path(options.found).read_text())
    for goal in GOALS:
        rows = {row["function"]: row["candidates"] for row in everything if row["goal"] == goal}
        heats = cycles_of([t for row in rows.values() for ts in row.values() for t in ts], goal)
        winners = {
            name: [min(texts, key=heats.__getitem__) for texts in row.values()]
            for name, row in rows.items()
        }
        # The winners are timed anew, or luck in the first timing would flatter them.
        final = cycles_of([text for texts in winners.values() for text in texts], goal)
        table = {name: [final[text] for text in texts] for name, texts in winners.items()}
        errors = [error_of(texts[2], goal, final[texts[2]]) for texts in winners.values()]
        columns = zip(*table.values(), strict=True)
        table["geometric mean"] = [statistics.geometric_mean(column) for column in columns]
        headings = list(everything[0]["candidates"])
        print(f"\n| {goal} | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
        for name, figures in table.items():
            print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
        median, worst = statistics.median(errors), max(errors)
        print(f"\nThe simulator errs on our winners by {median:.0%}, and at worst {worst:.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)
    searching = steps.add_parser("search")
    searching.add_argument("model", help="from `blocks train --kind static`")
    searching.add_argument("--program", default="build/bin/example-search")
    searching.add_argument("--seconds", type=float, default=2)
    searching.add_argument("--seed", type=int, default=1)
    searching.set_defaults(step=search)
    timing = steps.add_parser("time")
    timing.add_argument("found")
    timing.set_defaults(step=time_winners)
    options = parser.parse_args()
    options.step(options)


if __name__ == "__main__":
    main()
