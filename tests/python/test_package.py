"""The installed wheel, as its users call it."""

import doctest
import importlib.metadata
import itertools
import math
import platform
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cyclecast
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
MULTIPLY = bytes.fromhex("480fafc0")
ADD = bytes.fromhex("4801d8")


@pytest.fixture(scope="module")
def skylake():
    return cyclecast.Model("skylake")


def command(*arguments):
    program = Path(sys.executable).with_name("cyclecast")
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=False)


def test_both_syntaxes_assemble():
    assert cyclecast.assemble("imul rax, rax") == MULTIPLY
    assert cyclecast.assemble("imulq %rax, %rax") == MULTIPLY


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, lambda b: np.frombuffer(b, "u1")])
def test_any_buffer_is_code(skylake, kind):
    assert skylake.predict(kind(MULTIPLY)).cycles == 3


def test_results_print_well(skylake):
    assert repr(skylake.predict(MULTIPLY)) == (
        "Prediction(cycles=3.00, latency=3.00, bottleneck='dependences', mode='unrolled')"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.predict(MULTIPLY[:2]), "byte offset 0"),
        (lambda model: model.predict(MULTIPLY, mode="twice"), "twice"),
        (lambda model: model.explain(b""), "no instructions|empty"),
        (lambda model: model.predict_many(MULTIPLY, [0]), "buffer's size, 4"),
        (lambda model: model.predict_many(MULTIPLY, [-1, 4]), "offsets"),
        (lambda model: model.predict_many(MULTIPLY, [0, 9, 4]), "offsets"),
        (lambda model: model.with_load_latency(math.nan), "latency"),
        (lambda model: cyclecast.Model("skylak"), "skylake"),
        (lambda model: cyclecast.Model.load(ROOT / "missing.model"), "missing.model"),
        (lambda model: cyclecast.assemble("add rax, rbx\nmov rax, ["), "assembly:2"),
    ],
)
def test_bad_input_raises_one_clear_error(skylake, call, message):
    with pytest.raises(cyclecast.Error, match=message):
        call(skylake)


def test_a_list_and_a_buffer_give_the_same_array(skylake):
    blocks = [MULTIPLY, b"\x48", ADD, b""]
    offsets = [0, *itertools.accumulate(map(len, blocks))]
    expected = [3, math.nan, 1, math.nan]
    np.testing.assert_array_equal(skylake.predict_many(blocks), expected)
    np.testing.assert_array_equal(skylake.predict_many(iter(blocks)), expected)
    for bounds in (offsets, np.array(offsets, "u4")):
        np.testing.assert_array_equal(skylake.predict_many(b"".join(blocks), bounds), expected)
    assert skylake.predict_many([]).shape == (0,)
    with pytest.raises(TypeError, match="block 1 is str"):
        skylake.predict_many([ADD, "4801d8"])


def test_the_search_cost_parts_blocks_whose_cycles_tie(skylake):
    blocks = [MULTIPLY, MULTIPLY + cyclecast.assemble("add rcx, rdx")]
    assert skylake.search_costs(blocks).tolist() == [skylake.search_cost(one) for one in blocks]
    assert skylake.search_cost(blocks[0]) < skylake.search_cost(blocks[1])


def test_an_explanation_has_bounds_ports_a_chain_and_a_timeline(skylake):
    explanation = skylake.explain(MULTIPLY + cyclecast.assemble("nop"), timeline=True, iterations=3)
    assert max(explanation.bounds, key=lambda bound: bound.cycles).kind == "dependences"
    assert explanation.port_pressures[0].ports == "p1"
    assert explanation.critical_chain == [0]
    assert explanation.instructions[0].layer == "measured"
    starts = [row.started for row in explanation.timeline.rows if row.instruction == 0]
    assert np.diff(starts).tolist() == [3, 3]
    assert "imul rax, rax" in repr(explanation)
    assert "<svg" in explanation._repr_html_()


def test_the_simulator_answers_as_the_explanation_does(skylake):
    code = cyclecast.assemble("imul rax, rbx; imul rcx, rdx; add rsi, rax; shl rdi, 1; rol r8, 3")
    explanation = skylake.explain(code)
    assert skylake.simulates
    assert skylake.simulate(code).cycles == explanation.cycles
    lost = sum(loss.cycles for loss in explanation.losses)
    assert lost == pytest.approx(explanation.contention, abs=0.05)


def test_calls_do_not_wait_for_each_other(skylake):
    chain = MULTIPLY * 8
    for answer in (skylake.predict, skylake.simulate):
        assert answer(chain + cyclecast.assemble("ret")).mode == "call"
        assert answer(chain, mode="call").cycles < 0.7 * answer(chain).cycles


@pytest.mark.parametrize("mode", ["unrolled", "call"])
def test_an_editor_costs_what_its_code_costs(skylake, mode):
    dice = random.Random(1)
    pool = [MULTIPLY, ADD, *map(cyclecast.assemble, ["mov [rdi], rax", "add rbx, [rdi]", "nop"])]
    block = [MULTIPLY, ADD]
    editor = cyclecast.Editor(skylake, b"".join(block), mode=mode)
    for _ in range(300):
        before, new = block.copy(), dice.choice(pool)
        i, j, kind = dice.randrange(len(block)), dice.randrange(len(block)), dice.randrange(4)
        if kind == 0:
            editor.replace(i, new)
            block[i] = new
        elif kind == 1:
            editor.swap(i, j)
            block[i], block[j] = block[j], block[i]
        elif kind == 2 and len(block) > 1:
            editor.erase(i)
            del block[i]
        else:
            editor.insert(i + 1, new)
            block.insert(i + 1, new)
        if dice.random() < 0.3:
            editor.undo()
            editor.undo()
            block = before
        assert (editor.code, len(editor)) == (b"".join(block), len(block))
        assert editor.cost(limit=0.01) > 0.01
        assert editor.cost() == pytest.approx(skylake.search_cost(editor.code, mode=mode))


def test_a_bad_edit_changes_nothing():
    editor = cyclecast.Editor(cyclecast.Model("skylake"), MULTIPLY)
    for edit, error, message in (
        (lambda: editor.erase(1), IndexError, "1 instructions"),
        (lambda: editor.insert(-1, ADD), IndexError, "1 instructions"),
        (lambda: editor.replace(0, ADD * 2), cyclecast.Error, "one instruction, not 2"),
        (lambda: editor.replace(0, ADD[:2]), cyclecast.Error, "byte offset 0"),
        (lambda: editor.insert(0, cyclecast.assemble("kmovw k1, eax")), cyclecast.Error, "kmovw"),
    ):
        editor.swap(0, 0)
        with pytest.raises(error, match=message):
            edit()
        editor.undo()
        assert editor.code == MULTIPLY
    editor.erase(0)
    with pytest.raises(cyclecast.Error):
        editor.cost()


def test_effects_name_what_each_instruction_touches():
    add, multiply = cyclecast.effects(cyclecast.assemble("adc [rdi + 8], ecx") + MULTIPLY)
    assert (add.registers_read, add.registers_written) == (["rcx", "rdi"], [])
    assert add.flags_read == ["cf"]
    assert repr(add.memory) == (
        "[MemoryAccess(base='rdi', index=None, scale=0, displacement=8, size=4, is_read=True, "
        "is_written=True)]"
    )
    assert (multiply.form, multiply.length) == ("imul r64, r64", 4)
    assert "zf" in multiply.flags_undefined
    with pytest.raises(cyclecast.Error, match="byte offset 3"):
        cyclecast.effects(ADD + MULTIPLY[:2])


def test_a_stored_model_opens():
    assert cyclecast.Model.load(ROOT / "tests/cost/version-1.model").predict(ADD).cycles > 0


def test_threads_share_a_model(skylake):
    with ThreadPoolExecutor(4) as pool:
        arrays = list(pool.map(skylake.predict_many, [[MULTIPLY * n] * 5000 for n in range(1, 9)]))
    assert [set(array) for array in arrays] == [{3.0 * n} for n in range(1, 9)]


def test_a_batch_lets_other_threads_run(skylake):
    events = []

    def predict():
        skylake.predict_many([MULTIPLY * 1000] * 5000)
        events.append("batch")

    # With so long an interval, only a release of the lock lets this thread go on.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    worker = threading.Thread(target=predict)
    worker.start()
    events.append("other")
    sys.setswitchinterval(interval)
    worker.join()
    assert events == ["other", "batch"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 can be timed")
def test_measure_times_code_and_survives_a_fault():
    assert cyclecast.measure(MULTIPLY * 8).cycles > 2 * cyclecast.measure(ADD).cycles
    with pytest.raises(cyclecast.Error):
        cyclecast.measure(cyclecast.assemble("ud2"))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 can be timed")
def test_several_blocks_are_timed_in_one_call():
    long, bad, short = cyclecast.measure_many([MULTIPLY * 8, cyclecast.assemble("ud2"), ADD])
    assert bad is None
    assert long.cycles > short.cycles
    assert cyclecast.measure_many([]) == []
    with pytest.raises(cyclecast.Error, match="nonsense"):
        cyclecast.measure_many([ADD], settings=["nonsense"])


def test_the_wheel_carries_the_command():
    assert command("predict", "--hex", MULTIPLY.hex(), "--mcpu=skylake").stdout.startswith("3.00")
    lacking = command("corpus", "list")
    assert lacking.returncode == 1
    assert "install cyclecast's Debian package" in lacking.stderr


@pytest.mark.parametrize("clang", ["clang-19", "clang-22"])
def test_the_wheel_carries_the_plugins(clang):
    arguments = [clang, "-O2", *command("flags").stdout.split(), "-Rpass=cyclecast", "-S", "-o-"]
    compiled = subprocess.run(
        [*arguments, ROOT / "examples/histogram.c"], capture_output=True, text=True, check=True
    )
    assert "remark: condition true" in compiled.stderr


def test_the_wheel_has_the_licence_of_each_library_that_it_bundles():
    files = [str(file).lower() for file in importlib.metadata.files("cyclecast")]
    texts = [file for file in files if ".dist-info/licenses/" in file and "origin" not in file]
    bundled = re.findall(r"^cyclecast/lib/lib([a-z]+)", "\n".join(files), re.MULTILINE)
    assert "zydis" in bundled
    for name in [*bundled, "llvm", "cli11", "fmt", "json", "re2", "zlib", "zstd"]:
        assert any(name in text for text in texts), name


def test_the_wheel_loads_only_its_own_libraries_and_the_basic_ones():
    package = Path(cyclecast.__file__).parent
    for binary in (package / "bin/cyclecast", *package.glob("_core*.so")):
        listing = subprocess.check_output(["ldd", binary], text=True)
        found = re.findall(r"(\S+?)\.so\S* => (\S+)", listing)
        outside = {name for name, path in found if not path.startswith(str(package))}
        assert outside <= {"libc", "libdl", "libm", "libpthread", "librt", "libgcc_s", "libstdc++"}


def test_the_autotuner_improves_on_its_median_variant():
    arguments = [ROOT / "examples/autotune.py", "--mcpu=skylake", "--variants=300"]
    output = subprocess.check_output([sys.executable, *arguments], text=True)
    median, winner = map(float, re.findall(r"predicted at (\d+\.\d+)", output))
    assert winner < 0.9 * median


def test_the_documented_examples_hold():
    for results in (
        doctest.testmod(cyclecast),
        doctest.testfile(str(ROOT / "docs/tutorials/search.md"), module_relative=False),
    ):
        assert results.attempted > 0
        assert results.failed == 0
