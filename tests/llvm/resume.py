"""Stopping at a machine pass and resuming gives what llc's own stop and resume give."""

import collections
import unittest

from harness import (FOUR, OURS, PROGRAMS, VERSION, WIDE, Comparison, folder, from_c, must,
                     output_of, reference, run)

# llc's own cuts miss these: it knows them by another name or ID, or not at all.
ENDINGS_THAT_LLC_LACKS = ("-asm-printer", "free-machine-function",
                          "-isel" if VERSION == 15 else "stack-frame-layout")


def machine_passes(*flags):
    """NAME,N for each pass from the selector on."""
    seen = collections.Counter()
    refs = []
    for name in must(OURS, "-print-pipeline=list", *flags).decode().split():
        if refs or name.endswith("-isel") or name == "irtranslator":
            refs.append(f"{name},{seen[name]}")
        seen[name] += 1
    return [ref for ref in refs
            if ref == "finalize-isel,0" or not ref.split(",")[0].endswith(ENDINGS_THAT_LLC_LACKS)]


def is_between_allocator_and_rewriter(refs, ref, side):
    names = [each.split(",")[0] for each in refs[:refs.index(ref) + (side == "after")]]
    last = [name for name in names if name in ("greedy", "virtregrewriter")][-1:]
    return last == ["greedy"]


def stop_and_resume(triple, level, hooks, refs, ref, side):
    source = from_c(PROGRAMS[0], triple, "-O1")
    flags = (f"-mtriple={triple}", level)
    stop, start = f"-stop-{side}={ref}", f"-start-{side}={ref}"
    description = f"{' '.join(flags)} {hooks} {stop}"
    if is_between_allocator_and_rewriter(refs, ref, side):
        refused = run(OURS, source, *flags, hooks, stop, "-o", "-")
        yield f"refusal of {description}", (1, True), (refused.returncode,
                                                       b"allocator's assignment" in refused.stderr)
        return
    mir = reference(source, *flags, stop)
    yield description, mir, mir and output_of(source, *flags, hooks, stop)
    if mir:
        path = folder() / "stopped.mir"
        path.write_bytes(mir)
        resumed = reference(path, *flags, start, "-filetype=obj")
        yield (f"resuming {description}", resumed,
               resumed and output_of(path, *flags, hooks, start, "-filetype=obj"))


def cases(hooks, share):
    """Every machine pass; or, in the short run, one in `share`."""
    found = []
    for triple in FOUR:
        for level in ("-O2", "-O0"):
            from_c(PROGRAMS[0], triple, "-O1")
            refs = machine_passes(f"-mtriple={triple}", level, hooks)
            found += [(triple, level, hooks, refs, ref, "before" if i % 5 == 4 else "after")
                      for i, ref in enumerate(refs)]
    return found if WIDE else found[::share]


class Resuming(Comparison):
    def test_own_list(self):
        self.compare(stop_and_resume, cases("--hooks=llvm", 7))

    @unittest.skipUnless(VERSION == 15, "the hook tables describe LLVM 15")
    def test_hook_tables(self):
        self.compare(stop_and_resume, cases("--hooks=passline", 13))

    def test_run_pass(self):
        def job(triple, stop, *passes):
            path = folder() / "stopped.mir"
            path.write_bytes(reference(from_c(PROGRAMS[0], triple, "-O1"), f"-stop-after={stop}"))
            flags = [f"-run-pass={text}" for text in passes]
            yield f"{triple} {flags}", reference(path, *flags), output_of(path, *flags)
        self.compare(job, [(triple, *rest) for triple in FOUR[:2] for rest in (
            ("finalize-isel", "none"), ("finalize-isel", "machine-cse,dead-mi-elimination"),
            ("virtregrewriter", "machine-cp", "prologepilog"))])


if __name__ == "__main__":
    unittest.main()
