#!/usr/bin/env python3
"""Checks that hand-written assembly gives the same loops as the objects that are built from it.

Usage: bench/hand_written.py FOLDER [--cyclecast PROGRAM] [--only GLOB] [--listings]

It unpacks Debian's sources of five libraries into FOLDER, and builds the object of each x86-64
assembly file as the library's own build does. That needs nasm, m4, perl and a C compiler.
"""

import argparse
import collections
import fnmatch
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Between them, these have every extension that the libraries use.
CPUS = ["sapphirerapids", "bdver4"]


@dataclass
class Source:
    path: Path
    flags: list[str] = field(default_factory=list)  # They are given to NASM and to cyclecast.


def run(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def built_by_themselves(paths: list[Path]) -> list[Path]:
    """Leaves out the files that others include, which have no object."""
    texts = [path.read_text(errors="replace") for path in paths]
    included = {Path(name).name for text in texts for name in re.findall(r'%include "(.*)"', text)}
    return sorted(path for path in paths if path.name not in included)


def x264(root: Path, _: Path) -> Iterator[Source]:
    folder = root / "common/x86"
    for path in built_by_themselves([*folder.glob("*.asm"), root / "tools/checkasm-a.asm"]):
        if path.stem.endswith("-32"):
            continue
        depth = 10 if path.stem == "sad16-a" else 8
        defines = ["ARCH_X86_64=1", "STACK_ALIGNMENT=64", "PIC", f"private_prefix=x264_{depth}"]
        defines += [f"BIT_DEPTH={depth}", f"HIGH_BIT_DEPTH={int(depth > 8)}"]
        yield Source(path, [f"-I{folder}/", *(f"-D{define}" for define in defines)])


def dav1d(root: Path, out: Path) -> Iterator[Source]:
    settings = {"private_prefix": "dav1d", "ARCH_X86_64": 1, "ARCH_X86_32": 0, "PIC": 1}
    settings |= {"STACK_ALIGNMENT": 16, "FORCE_VEX_ENCODING": 0}
    (out / "config.asm").write_text("".join(f"%define {k} {v}\n" for k, v in settings.items()))
    for path in built_by_themselves(list(root.glob("**/*.asm"))):
        yield Source(path, [f"-I{root}/src/", f"-I{out}/"])


def libjpeg_turbo(root: Path, _: Path) -> Iterator[Source]:
    folders = [f"-I{root}/simd/nasm/", f"-I{root}/simd/x86_64/"]
    for path in built_by_themselves(list(root.glob("simd/x86_64/*.asm"))):
        yield Source(path, [*folders, "-DELF", "-D__x86_64__", "-DPIC"])


def nettle(root: Path, out: Path) -> Iterator[Source]:
    if not (root / "config.m4").exists():
        run("./configure", "--enable-fat", "--disable-documentation", folder=root)
    macros = ["m4-utils.m4", "asm.m4", "config.m4", "machine.m4"]
    for path in sorted(root.glob("x86_64/**/*.asm")):
        generated = out / "-".join(path.relative_to(root / "x86_64").with_suffix(".s").parts)
        generated.write_text(run("m4", *macros, path, folder=root))
        yield Source(generated)


def openssl(root: Path, out: Path) -> Iterator[Source]:
    for path in sorted(root.glob("[ce]*/**/*.pl")):
        if "perlasm" in path.parts or "x86_64-xlate" not in path.read_text(errors="replace"):
            continue
        # This generator makes either of two hashes, by the name of its output.
        for stem in ["sha256-x86_64", path.stem] if path.stem == "sha512-x86_64" else [path.stem]:
            generated = out / f"{stem}.s"
            if not generated.exists():
                run("env", "CC=cc", "perl", path, "elf", generated)
            yield Source(generated)


LIBRARIES: dict[str, Callable[[Path, Path], Iterator[Source]]] = {
    "x264": x264,
    "dav1d": dav1d,
    "libjpeg-turbo": libjpeg_turbo,
    "nettle": nettle,
    "openssl": openssl,
}


def build(source: Source, out: Path, with_listing: bool) -> Path:
    target = out / f"{source.path.stem}.o"
    listing = target.with_suffix(".lst")
    if target.exists() and (listing.exists() or not with_listing):
        return target
    if source.path.suffix == ".asm":
        extra = ["-l", str(listing)] if with_listing else []
        run("nasm", "-f", "elf64", *source.flags, *extra, source.path, "-o", target)
    else:
        extra = [f"-Wa,-al={listing},--listing-cont-lines=1000"] if with_listing else []
        run("cc", "-c", *extra, source.path, "-o", target)
    return target


def loops(program: str, path: Path, flags: list[str]) -> list[str] | str:
    """Returns the bytes of each loop, or the reason why the file was refused."""
    command = [program, "predict", "--loops", "--json", "--fast", "--mcpu", ",".join(CPUS)]
    command += [str(path), "--", *flags]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.stdout:
        blocks = json.loads(result.stdout)["blocks"]
        return [block["hex"] for block in blocks if block["cpu"] == CPUS[0]]
    return [] if "no loops" in result.stderr else result.stderr.strip()


def difference(found: list[str] | str, expected: list[str] | str) -> str:
    for answer in found, expected:
        if isinstance(answer, str):
            return answer
    one, other = collections.Counter(found), collections.Counter(expected)
    lost, extra = (other - one).total(), (one - other).total()
    return f"{lost} loops are missing and {extra} are extra" if lost or extra else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cyclecast", default=str(ROOT / "build/bin/cyclecast"))
    parser.add_argument("--only", default="*", help="a glob for LIBRARY/FILE")
    parser.add_argument("--listings", action="store_true", help="read the assemblers' listings")
    options = parser.parse_args()
    folder = options.folder.resolve()
    same = total = 0
    for library, sources in LIBRARIES.items():
        if not fnmatch.fnmatch(library, options.only.split("/")[0]):
            continue
        root, out = folder / library, folder / "built" / library
        if not root.exists():
            run(ROOT / "corpus/tools/fetch", folder, "source", library, root)
        out.mkdir(parents=True, exist_ok=True)
        for source in sources(root, out):
            name = f"{library}/{source.path.name}"
            if not fnmatch.fnmatch(name, options.only):
                continue
            target = build(source, out, options.listings)
            expected = loops(options.cyclecast, target, [])
            if options.listings:
                found = loops(options.cyclecast, target.with_suffix(".lst"), [])
            else:
                found = loops(options.cyclecast, source.path, source.flags)
            problem = difference(found, expected)
            print(f"{name}: {problem or f'the same {len(found)} loops'}", flush=True)
            same += not problem
            total += 1
    print(f"{same} of {total} files give the same loops as their objects")
    return 0 if same >= 0.95 * total else 1


if __name__ == "__main__":
    sys.exit(main())
