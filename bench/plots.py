#!/usr/bin/env python3
"""Redraws the plots of docs/results.md from the committed tables. It needs gnuplot."""

import csv
import re
import subprocess
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
RESULTS = DOCS / "results"

# These stay distinct for colour-blind readers.
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#888888"


def draw(name: str, size: str, tables: dict[str, list[str]], commands: str) -> None:
    """Runs gnuplot, in which each of the tables is a data block of that name."""
    lines = [
        f"set terminal pngcairo size {size} font 'sans,11' noenhanced",
        f"set output '{name}.png'",
        "set datafile separator '|'",
        "set border 3; set tics nomirror; set grid linetype 1 linecolor '#e8e8e8'",
    ]
    for table, rows in tables.items():
        lines += [f"${table} << END", *rows, "END"]
    script = "\n".join([*lines, commands])
    subprocess.run(["gnuplot"], input=script, encoding="utf-8", cwd=RESULTS, check=True)


def figure(section: str, row: str, column: int) -> float:
    """Returns the first number in a cell of the first table under a heading of results.md."""
    page = (DOCS / "results.md").read_text(encoding="utf-8")
    text = page.partition(f"# {section}\n")[2].partition("\n#")[0]
    for line in text.splitlines():
        if line.startswith(f"| {row}") and (
            number := re.search(r"[\d.]+", line.split("|")[column])
        ):
            return float(number[0])
    raise SystemExit(f"results.md: the section '{section}' has no figure for '{row}'")


def predicted_against_measured() -> None:
    with (RESULTS / "versions.csv").open(encoding="utf-8") as file:
        rows = [
            f"{r['measured']}|{r['the simulator']}|{r['llvm-mca']}" for r in csv.DictReader(file)
        ]
    draw(
        "predicted",
        "900,460",
        {"versions": rows},
        f"""
        set multiplot layout 1,2
        set logscale xy 2; set xrange [8:512]; set yrange [8:512]; set size square; unset key
        set xlabel 'measured cycles per call'; set ylabel 'predicted cycles per call'
        set title 'cyclecast (simulator)'
        plot x linecolor '{GREY}', $versions using 1:2 pointtype 7 pointsize 0.5 linecolor '{BLUE}'
        set title 'llvm-mca 22'
        plot x linecolor '{GREY}', \\
             $versions using 1:3 pointtype 7 pointsize 0.5 linecolor '{ORANGE}'
        unset multiplot
        """,
    )


def accuracy_against_speed() -> None:
    def point(label: str, speed_row: str, error_row: str) -> str:
        return f"{figure('Speed', speed_row, 2)}|{figure('Real blocks', error_row, 4)}|{label}"

    ours = [
        point("simulator", "The simulator", "The simulator |"),
        point("fast model", "The fast model in the library", "The fast model"),
        point("sum of instruction costs", "A plain sum", "A sum of"),
    ]
    draw(
        "tradeoff",
        "720,420",
        {"ours": ours, "rival": [point("llvm-mca 22", "llvm-mca 22", "llvm-mca 22")]},
        f"""
        set logscale x; set xrange [0.003:5000]; set yrange [0:25]; set format y '%g%%'; unset key
        set xlabel 'microseconds per block'; set ylabel 'mean error'
        set title 'Skylake blocks from BHive (lower and further left is better)'
        plot $ours using 1:2 pointtype 7 pointsize 1.5 linecolor '{BLUE}', \\
             $rival using 1:2 pointtype 7 pointsize 1.5 linecolor '{ORANGE}', \\
             $ours using 1:2:3 with labels offset 0,1, $rival using 1:2:3 with labels offset 0,1
        """,
    )


def gain_by_program() -> None:
    """Reads the first two tables of speedup.txt, which have the held-out programs."""
    text = (RESULTS / "speedup.txt").read_text(encoding="utf-8")
    gains: dict[str, dict[str, tuple[str, str]]] = {}
    for table in text.split("intervals\n")[1:3]:
        header, *lines = table.partition("\n\n")[0].splitlines()
        for line in lines:
            cells = zip(header.split(), re.findall(r"(\S+) ± +(\S+)", line), strict=True)
            gains.setdefault(line.split()[0], {}).update(cells)
    rows = [
        "|".join([program, *gain["plugin"], *gain["own"], *gain["pgo"]])
        for program, gain in gains.items()
    ]
    draw(
        "speedup",
        "900,420",
        {"programs": rows},
        f"""
        set style data histogram; set style histogram errorbars gap 1 linewidth 1
        set style fill solid border linecolor '#333333'; set grid noxtics; set xtics scale 0
        set xzeroaxis linetype -1; set format y '%g%%'; set key above
        set ylabel 'speed-up over -O2, with 95% interval'
        plot $programs using 2:3:xtic(1) linecolor '{BLUE}' title 'plugin, built-in model', \\
             '' using 4:5 linecolor '#56b4e9' title 'plugin, own model', \\
             '' using 6:7 linecolor '{ORANGE}' title 'PGO'
        """,
    )


if __name__ == "__main__":
    predicted_against_measured()
    accuracy_against_speed()
    gain_by_program()
