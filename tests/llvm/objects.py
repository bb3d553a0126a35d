"""passline-llc writes the bytes that llc writes."""

import unittest

from harness import (AARCH64, FOUR, LLC, OURS, PROGRAMS, RISCV, VERSION, WIDE, X86, Comparison,
                     folder, from_c, must, output_of, random_module, reference,
                     singly_and_together)

SEVEN = FOUR + ("armv7-linux-gnueabihf", "mipsel-linux-gnu", "wasm32-unknown-unknown")
RELATIVES = ("i686-linux-gnu", "x86_64-apple-macosx11", "arm64-apple-macosx11",
             "powerpc-linux-gnu", "x86_64-w64-mingw32", "aarch64-w64-mingw32", "powerpc64-ibm-aix",
             "riscv32-none-elf")
OTHERS = ("thumbv7-linux-gnueabihf", "mips64-linux-gnuabi64", "hexagon-unknown-elf",
          "s390x-linux-gnu")
LEVELS = ("-O0", "-O1", "-O2", "-O3")

SWITCHES = [f"-disable-{name}" for name in (
    "lsr", "mergeicmps", "constant-hoisting", "cgp", "partial-libcall-inlining", "early-taildup",
    "machine-dce", "early-ifcvt", "machine-licm", "machine-cse", "machine-sink", "ssc", "copyprop",
    "postra-machine-licm", "postra-machine-sink", "branch-fold", "tail-duplicate",
    "block-placement", "post-ra", "cfi-fixup")]

OPTIONS = [("-regalloc=basic",), ("-global-isel", "-global-isel-abort=0"),
           ("-O0", "-global-isel", "-global-isel-abort=0"), tuple(SWITCHES[::2]),
           tuple(SWITCHES[1::2]), ("-O0", "-fast-isel=0", "-global-isel=0"), ("-fast-isel",),
           ("-relocation-model=pic", "-emulated-tls"), ("-enable-ipra",), ("-addrsig",),
           ("-verify-machineinstrs", "-function-sections", "-frame-pointer=all")]
if WIDE:
    OPTIONS += [(switch,) for switch in SWITCHES]
    OPTIONS += [("-regalloc=pbqp",), ("-regalloc=greedy",), ("-code-model=medium",),
                ("-relocation-model=static",), ("-O0", "-regalloc=fast")]

# LLVM reads these only from flags of the process, so they need the hook tables.
HOOK_OPTIONS = [("-optimize-regalloc=0",), ("-O0", "-optimize-regalloc"),
                ("-enable-machine-outliner", "-misched-postra"),
                ("-enable-implicit-null-checks", "-enable-block-placement-stats",
                 "-disable-select-optimize=0")]


def programs_for(triple, level):
    """Each program with and without -g; or, in the short run, with one of the two in turn."""
    flags = ("-O0",) if level == "-O0" else ("-O2",)
    turn = LEVELS.index(level)
    return [from_c(program, triple, *flags, *debug)
            for debug in ((), ("-g",)) for i, program in enumerate(PROGRAMS)
            if WIDE or (i + turn) % 2 == len(debug)]


def at_level(triple, level, *own_flags):
    turn = LEVELS.index(level)
    seeds = range(turn * 8, turn * 8 + 8) if WIDE else (turn, turn + 4)
    sources = programs_for(triple, level) + [random_module(seed) for seed in seeds]
    if turn % 2:
        sources.reverse()
    return singly_and_together(sources, (f"-mtriple={triple}", level), own_flags,
                               None if WIDE else 1)


def with_options(triple, options, *own_flags):
    if triple == RISCV and VERSION > 15:
        # llc leaves the machine-cp that has a parameter, and Passline on purpose does not.
        options = tuple(flag for flag in options if flag != "-disable-copyprop")
    sources = programs_for(triple, "-O2") + ([random_module(40)] if WIDE else [])
    return singly_and_together(sources, (f"-mtriple={triple}", *options), own_flags, 0)


def in_turn(triples, choices):
    """Every pair; or, in the short run, each choice with two of the triples."""
    return [(triple, choice) for i, triple in enumerate(triples)
            for j, choice in enumerate(choices) if WIDE or (i + j) % (len(triples) // 2) == 0]


class OwnList(Comparison):
    def test_levels(self):
        self.compare(at_level, [(triple, level) for triple in SEVEN for level in LEVELS])

    def test_other_targets(self):
        self.compare(at_level, [(triple, level) for triple in RELATIVES + OTHERS
                                for level in (LEVELS if WIDE else LEVELS[::2])])

    def test_options(self):
        cases = [(triple, OPTIONS[0]) for triple in FOUR] + in_turn(FOUR, OPTIONS[1:])
        self.compare(with_options, cases)

    def test_assembly(self):
        def job(triple, level):
            for source in programs_for(triple, level):
                yield (f"{triple} {level} {source.name}", reference(source, level),
                       output_of(source, level))
        self.compare(job, [(triple, "-O2") for triple in (SEVEN if WIDE else SEVEN[::3])])

    def test_processors(self):
        def job(triple, *flags):
            return singly_and_together([random_module(41), *programs_for(triple, "-O2")],
                                       (f"-mtriple={triple}", *flags), singles=0)
        self.compare(job, [(X86, "-mcpu=skylake", "-mattr=-bmi,+sha"), (X86, "-mcpu=native"),
                           (AARCH64, "-mcpu=cortex-a53", "-mattr=+lse", "-code-model=large")])

    def test_stack_protectors(self):
        def job(triple, level):
            sources = [from_c(program, triple, flag, "-fstack-protector-strong")
                       for flag in ("-O0", "-O1", "-O2") for program in PROGRAMS]
            return singly_and_together(sources, (f"-mtriple={triple}", level), singles=0)
        self.compare(job, [(X86, "-O0"), (X86, "-O2"), (AARCH64, "-O2")])

    def test_block_sections_from_a_file(self):
        def job(*names):
            here = folder()
            (here / "list").write_text("".join(f"!{name}\n!!0 2\n" for name in names))
            for name in names:
                (here / f"{name}.ll").write_text(
                    f"declare void @use()\n define void @{name}(i1 %c) {{\n"
                    "br i1 %c, label %a, label %z\n a: call void @use()\n br label %z\n"
                    "z: ret void }")
            return singly_and_together(
                [here / f"{name}.ll" for name in names],
                (f"-mtriple={X86}", f"-basic-block-sections={here / 'list'}"), singles=0)
        self.compare(job, [("f", "g")])

    def test_split_dwarf(self):
        source = from_c(PROGRAMS[0], X86, "-O2", "-g")
        results = []
        for program in LLC, OURS:
            out = folder()
            must(program, source, "-filetype=obj", "-split-dwarf-file=a.dwo",
                 "-split-dwarf-output=a.dwo", "-o", "a.o", cwd=out)
            results.append([(out / name).read_bytes() for name in ("a.o", "a.dwo")])
        self.assertEqual(*results)


@unittest.skipUnless(VERSION == 15, "the hook tables describe LLVM 15")
class HookTables(Comparison):
    def test_levels(self):
        cases = [(triple, level) for triple in FOUR for level in LEVELS]
        cases += in_turn(RELATIVES, LEVELS)
        self.compare(at_level, [(*case, "--hooks=passline") for case in cases])

    def test_options(self):
        cases = [(triple, options) for triple in FOUR for options in OPTIONS[:5]]
        cases += in_turn(FOUR, OPTIONS[5:] + HOOK_OPTIONS)
        self.compare(with_options, [(*case, "--hooks=passline") for case in cases])


if __name__ == "__main__":
    unittest.main()
