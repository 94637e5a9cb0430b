"""Ranks thousands of variants of a kernel, times the best few, and prints the winner.

The kernel hashes an array of words into four sums. Each step of each of its four lanes can be
written in several ways. The order of the steps is left alone, since the search cost cannot see it.
"""

import argparse
import random
import statistics
from collections.abc import Sequence

import cyclecast

# A kernel is its steps, and a step is the ways to write it. In them, x is a lane's own register.
Kernel = Sequence[Sequence[str]]

HASH: Kernel = [
    ["mov {x}, [rsi + 8*{lane}]; xor {x}, rbp", "mov {x}, rbp; xor {x}, [rsi + 8*{lane}]"],
    ["imul {x}, {x}, 9", "lea {x}, [{x} + 8*{x}]", "mov r8, {x}; shl {x}, 3; add {x}, r8"],
    ["rol {x}, 31", "shld {x}, {x}, 31", "mov r8, {x}; shl {x}, 31; shr r8, 33; or {x}, r8"],
    ["lea {x}, [{x} + {x} + 1]", "add {x}, {x}; inc {x}", "shl {x}, 1; or {x}, 1"],
    ["add {sum}, {x}", "lea {sum}, [{sum} + {x}]"],
]
LANES = [("rax", "r12"), ("rbx", "r13"), ("rdx", "r14"), ("rdi", "r15")]


def variant(kernel: Kernel, dice: random.Random) -> str:
    """Returns the assembly of a loop, with a way chosen for each step."""
    body = [
        dice.choice(ways).format(x=x, sum=total, lane=lane).replace("; ", "\n")
        for lane, (x, total) in enumerate(LANES)
        for ways in kernel
    ]
    return "\n".join(["top:", *body, "add rsi, 32", "dec rcx", "jnz top"])


def best_predicted(model: cyclecast.Model, variants: list[str], count: int) -> list[str]:
    """Makes a short list by the search cost, and picks from it with the simulator."""
    codes = [cyclecast.assemble(text) for text in variants]
    short_list = model.search_costs(codes).argsort(kind="stable")[: 10 * count]
    ranked = sorted(short_list, key=lambda index: model.simulate(codes[index]).cycles)
    return [variants[index] for index in ranked[:count]]


def fastest(finalists: list[str]) -> tuple[str, cyclecast.Measurement]:
    timings = cyclecast.measure_many([cyclecast.assemble(text) for text in finalists])
    timed = [(text, timing) for text, timing in zip(finalists, timings, strict=True) if timing]
    return min(timed, key=lambda pair: pair[1].cycles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=5000, help="how many to rank")
    parser.add_argument("--finalists", type=int, default=5, help="how many of the best to time")
    parser.add_argument("--mcpu", help="rank for this CPU, and time nothing")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if min(options.variants, options.finalists) < 1:
        parser.error("--variants and --finalists must be at least 1")

    model = cyclecast.Model(options.mcpu or "native")
    dice = random.Random(options.seed)
    variants = [variant(HASH, dice) for _ in range(options.variants)]
    finalists = best_predicted(model, variants, options.finalists)
    winner, timing = (finalists[0], None) if options.mcpu else fastest(finalists)

    print(winner)
    *others, best = model.predict_many([cyclecast.assemble(text) for text in (*variants, winner)])
    median = statistics.median(others)
    print(f"# On {model.cpu}, the median of {len(variants)} variants is predicted at {median:.2f}.")
    print(f"# The winner is predicted at {best:.2f} cycles per iteration.")
    if timing:
        print(f"# It takes {timing.cycles:.2f}{'' if timing.is_clean else ', on a noisy core'}.")


if __name__ == "__main__":
    try:
        main()
    except cyclecast.Error as error:
        raise SystemExit(f"autotune: {error}") from None
