"""What the tests of passline-llc share: the programs, the inputs, and the tally of comparisons."""

import concurrent.futures
import functools
import itertools
import os
import pathlib
import subprocess
import tempfile
import unittest

BIN = pathlib.Path(os.environ["PASSLINE_BIN"])
TOOLS = pathlib.Path(os.environ["LLVM_BIN"])
VERSION = int(os.environ["LLVM_VERSION"])
WIDE = os.environ.get("PASSLINE_LLVM_SWEEP") == "wide"

OURS, PASSLINE = BIN / "passline-llc", BIN / "passline"
LLC, OPT, CLANG, STRESS = (TOOLS / name for name in ("llc", "opt", "clang", "llvm-stress"))

X86, AARCH64, PPC, RISCV = FOUR = (
    "x86_64-linux-gnu", "aarch64-linux-gnu", "powerpc64le-linux-gnu", "riscv64-linux-gnu")
PROGRAMS = sorted((pathlib.Path(__file__).parent / "programs").glob("*.c"))

_scratch = tempfile.TemporaryDirectory()
_numbers = itertools.count()


def folder():
    path = pathlib.Path(_scratch.name) / str(next(_numbers))
    path.mkdir()
    return path


def run(*words, **options):
    return subprocess.run([str(word) for word in words], capture_output=True, timeout=60,
                          env=dict(os.environ, LLVM_DISABLE_SYMBOLIZATION="1"), **options)


def must(*words, **options):
    result = run(*words, **options)
    if result.returncode != 0:
        command = " ".join(map(str, words))
        raise AssertionError(f"{command} failed:\n{result.stderr.decode(errors='replace')}")
    return result.stdout


@functools.lru_cache(maxsize=None)
def from_c(program, triple, *flags):
    """The IR that clang makes of a C program."""
    path = folder() / f"{program.stem}{''.join(flags)}.ll"
    unwinding = [] if triple.startswith("wasm") else ["-fexceptions"]
    must(CLANG, "-target", triple, "-S", "-emit-llvm", "-w", *unwinding, *flags, program, "-o",
         path)
    return path


@functools.lru_cache(maxsize=None)
def random_module(seed):
    path = folder() / f"stress-{seed}.ll"
    must(STRESS, f"-seed={seed}", f"-size={40 + seed % 4 * 30}", "-o", path)
    return path


def reference(source, *flags, path=None):
    """What llc writes, or None if it fails or hangs. With a path it writes through that file."""
    try:
        result = subprocess.run([LLC, *flags, source, "-o", path or "-"], capture_output=True,
                                timeout=20, env={"LLVM_DISABLE_SYMBOLIZATION": "1"})
    except subprocess.TimeoutExpired:
        return None
    if result.returncode != 0:
        return None
    return taken(path) if path else result.stdout


def taken(path):
    """Removes a file, and gives what it held, if it was there."""
    if not path.exists():
        return None
    held = path.read_bytes()
    path.unlink()
    return held


class Comparison(unittest.TestCase):
    """Each job yields a (description, expected, actual) for each comparison. An expected value of
    None means that LLVM's own tools fail, and counts as a skip."""

    def compare(self, job, cases):
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(itertools.chain(*pool.map(lambda case: list(job(*case)), cases)))
        made = [result for result in results if result[1] is not None]
        different = [description for description, expected, actual in made if expected != actual]
        print(f"\n{self.id()}: {len(made)} compared, {len(different)} different, "
              f"{len(results) - len(made)} skipped because LLVM's own tools fail", flush=True)
        self.assertFalse(different, "\n" + "\n".join(different[:40]))
        self.assertGreater(len(made), len(results) / 2)


def output_of(*words):
    """What passline-llc writes to standard output, or else how it failed."""
    result = run(OURS, *words, "-o", "-")
    return result.stdout if result.returncode == 0 else (result.returncode, result.stderr)


def singly_and_together(sources, flags, own_flags=(), singles=None):
    """Compares the objects of one batch with llc's, and those of the first `singles` alone. Both
    programs write to one path, since some objects record it."""
    out = folder()
    paths = {source: out / f"{source.stem}.o" for source in sources}
    expected = {source: reference(source, "-filetype=obj", *flags, path=paths[source])
                for source in sources}
    usable = [source for source in sources if expected[source] is not None]
    words = ["-filetype=obj", *flags, *own_flags]
    errors = run(OURS, *words, *usable, f"--out-dir={out}").stderr[:300] if usable else ""
    for source in sources:
        yield (f"in a batch: {' '.join(words)} {source.name} {errors}", expected[source],
               taken(paths[source]))
    for source in usable[:singles]:
        errors = run(OURS, *words, source, "-o", paths[source]).stderr[:300]
        yield (f"alone: {' '.join(words)} {source.name} {errors}", expected[source],
               taken(paths[source]))
