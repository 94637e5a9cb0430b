"""The programs that the gate's benchmark edits, and their workloads of some 20 ms each."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE.parent.parent / "corpus" / "workloads"


def words(rng: random.Random, count: int) -> str:
    """Returns made-up words, of which a few are common and most are rare."""
    syllables = [a + b for a in "bdfgklmnprstv" for b in ("a", "e", "i", "o", "un", "er")]
    numbers = (int(rng.paretovariate(0.35)) for _ in range(count))
    return " ".join("".join(syllables[n // 78**i % 78] for i in range(1 + n % 4)) for n in numbers)


def text(lines: int) -> Callable[[random.Random], str]:
    return lambda rng: "".join(words(rng, rng.randint(3, 14)) + ".\n" for _ in range(lines))


def yaml(rng: random.Random) -> str:
    return "".join(
        f'- id: {i}\n  name: "{words(rng, 3)}"\n  tags: [{words(rng, 1)}, {words(rng, 1)}]\n'
        f"  note:\n    text: {words(rng, rng.randint(2, 20))}\n"
        for i in range(5000)
    )


def xml(rng: random.Random) -> str:
    def item() -> str:
        return (
            f'<item name="{words(rng, 2)}" priority="{rng.randrange(9)}">{words(rng, 12)}</item>\n'
        )

    groups = ("".join(item() for _ in range(rng.randint(100, 500))) for _ in range(40))
    return "<all>" + "".join(f"<group>{group}</group>" for group in groups) + "</all>\n"


def formula(rng: random.Random) -> str:
    variables, clauses = 150, 660
    rows = (
        " ".join(str(v * rng.choice((1, -1))) for v in rng.sample(range(1, variables + 1), 3))
        for _ in range(clauses)
    )
    return f"p cnf {variables} {clauses}\n" + "".join(f"{row} 0\n" for row in rows)


def lua(rng: random.Random) -> str:
    return f"""local counts, list = {{}}, {{}}
        for word in ("{words(rng, 40000)}"):gmatch("%a+") do
          counts[word] = (counts[word] or 0) + 1
          list[#list + 1] = {{name = word .. #list % 500, size = #word}}
        end
        print(#list)"""


def javascript(rng: random.Random) -> str:
    return f"""var all = "{words(rng, 1500)}".split(" ");
        function count(list, round) {{
          var counts = {{}}, rows = [], sum = 0;
          for (var i = 0; i < list.length; i++) {{
            counts[list[i]] = (counts[list[i]] || 0) + 1;
            rows.push({{name: list[i] + "s", size: (i * round) & 255}});
            for (var j = 0; j < 8; j++) sum += rows[i].size * j;
          }}
          return sum;
        }}
        for (var round = 0; round < 6; round++) print(count(all, round));"""


@dataclass(frozen=True)
class Program:
    package: str  # It is empty for the benchmark's own program.
    group: str  # Only the group "held out" was not looked at while the rules were made.
    sources: str  # These are patterns, with spaces between them.
    flags: str = ""
    arguments: str = ""  # The file `input` is also the standard input.
    workload: Callable[[random.Random], str] = lambda _: ""
    compiler: str = "clang-22"


PROGRAMS = {
    "zlib": Program(
        "zlib", "development", "*.c test/minigzip.c", "-I. -DHAVE_UNISTD_H", workload=text(7000)
    ),
    "lua": Program(
        "lua5.4",
        "development",
        "src/l[!u]*.c src/lu[nt]*.c src/lua.c",
        '-DLUA_USE_POSIX -Dluai_makeseed(L)=1 -DDEB_HOST_MULTIARCH=""',
        "input",
        lua,
    ),
    "kernels": Program("", "same count", "kernels.c"),
    "bzip2": Program(
        "bzip2",
        "held out",
        "b[lz][ol]*.c bzip2.c [cd]*compress.c compress.c [hr]*.c crctable.c",
        workload=text(5000),
    ),
    "mujs": Program("mujs", "held out", "js*.c regexp.c utf.c main.c", "", "input", javascript),
    "libyaml": Program(
        "libyaml",
        "held out",
        "src/*.c tests/example-reformatter.c",
        "-Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0 "
        '-DYAML_VERSION_STRING=""',
        workload=yaml,
    ),
    "picosat": Program(
        "picosat", "held out", "picosat.c app.c main.c version.c", "-DNDEBUG", workload=formula
    ),
    "tinyxml2": Program(
        "tinyxml2", "held out", "tinyxml2.cpp driver.cpp", "-I.", "input", xml, "clang++-22"
    ),
    "lzip": Program(
        "lzip", "held out", "*.cc", '-DPROGVERSION="0"', "-c", text(1800), "clang++-22"
    ),
}

# A package's build would make these files.
EXTRA_FILES = {
    "lua": {"src/lua5.4-deb-multiarch.h": ""},
    "kernels": {"kernels.c": (HERE / "kernels.c").read_text()},
    "picosat": {
        "config.h": "".join(f'#define PICOSAT_{name} ""\n' for name in ("CC", "CFLAGS", "VERSION")),
        # The solver's own exit status is 10 or 20, which `record` takes for a failure.
        "main.c": "int picosat_main(int, char**);\n"
        "int main(int count, char** words) { return picosat_main(count, words) < 10; }\n",
    },
    "tinyxml2": {"driver.cpp": (WORKLOADS / "tinyxml2.cpp").read_text()},
}
