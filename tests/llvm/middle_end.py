"""-ir-passes does what opt does, and `passline fmt` reads all that opt prints."""

import unittest

from harness import (FOUR, OPT, OURS, PASSLINE, PROGRAMS, VERSION, WIDE, X86, Comparison, folder,
                     from_c, must, output_of, reference, run)

LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")

# For each point, a pipeline that fires it and a pass that changes the object there.
POINTS = {
    "pipeline-start": "function(lower-atomic)",
    "pipeline-early-simplification": "function(lower-atomic)",
    "peephole": "lower-atomic",
    "late-loop-optimizations": "loop-reduce",
    "loop-optimizer-end": "loop-reduce",
    "scalar-optimizer-late": "lower-atomic",
    "cgscc-optimizer-late": "function(lower-atomic)",
    "optimizer-early": "function(lower-atomic)",
    "vectorizer-start": "lower-atomic",
    "vectorizer-end": "lower-atomic",
    "optimizer-last": "function(lower-atomic)",
    "full-link-time-optimization-early": "function(lower-atomic)",
    "full-link-time-optimization-last": "function(lower-atomic)",
}


def unoptimized(program, triple, *flags):
    return from_c(program, triple, "-O2", "-Xclang", "-disable-llvm-passes", *flags)


def through_opt(source, text, *flags):
    optimized = folder() / "optimized.bc"
    must(OPT, f"-passes={text}", *flags, source, "-o", optimized)
    return reference(optimized, "-filetype=obj")


def same_as_opt(source, text, *flags):
    yield (f"{source} -ir-passes={text} {' '.join(flags)}", through_opt(source, text, *flags),
           output_of(source, "-filetype=obj", f"-ir-passes={text}", *flags))


def printed(pipeline):
    """None if this opt has no such pipeline."""
    result = run(OPT, f"-passes={pipeline}", "-print-pipeline-passes", "-disable-output", input=b"")
    return result.stdout or None


class MiddleEnd(Comparison):
    def test_same_object_as_opt_and_llc(self):
        self.compare(same_as_opt, [
            (unoptimized(program, triple, *debug), "default<O2>",
             "-passes-ep-peephole=instsimplify")
            for triple in (FOUR if WIDE else FOUR[:2]) for program in PROGRAMS
            for debug in ((), ("-g",)) if WIDE or not debug])

    def test_other_pipelines(self):
        source = unoptimized(PROGRAMS[2], X86)
        self.compare(same_as_opt, [
            (source, "default<O3>"), (source, "default<Oz>"), (source, "sroa,instcombine,gvn"),
            (source, "default<O2>", "-aa-pipeline=tbaa"), (source, "default<O2>", "-aa-pipeline="),
            (from_c(PROGRAMS[0], X86, "-O0"), "default<O2>")])

    def test_aa_pipeline_takes_effect(self):
        flags = (unoptimized(PROGRAMS[2], X86), "-ir-passes=default<O2>")
        self.assertNotEqual(must(OURS, *flags, "-o", "-"),
                            must(OURS, *flags, "-aa-pipeline=", "-o", "-"))

    def test_each_extension_point(self):
        def job(point, filling):
            if VERSION == 15:
                filling = filling.replace("lower-atomic", "loweratomic")
            pipeline = "lto<O2>" if point.startswith("full-link") else "default<O2>"
            source = unoptimized(PROGRAMS[1 if "atomic" in filling else 0], X86)
            flag = f"-passes-ep-{point}={filling}"
            yield from same_as_opt(source, pipeline, flag)
            plain = through_opt(source, pipeline)
            yield f"{flag} has no effect", True, plain != through_opt(source, pipeline, flag)
        self.compare(job, [item for item in POINTS.items()
                           if VERSION >= 20 or item[0] != "vectorizer-end"])

    def test_points_are_those_of_opt(self):
        theirs = {word.split("=")[0][len("--passes-ep-"):]
                  for word in must(OPT, "--help-hidden").decode().split()
                  if word.startswith("--passes-ep-")}
        self.assertEqual(theirs, set(POINTS) - ({"vectorizer-end"} if VERSION < 20 else set()))


class Text(Comparison):
    def test_all_that_opt_prints_survives_fmt(self):
        def job(pipeline):
            text = printed(pipeline)
            pretty = text and must(PASSLINE, "fmt", "--pretty", "-", input=text)
            yield pipeline, text, text and must(PASSLINE, "fmt", "-", input=pretty)
        self.compare(job, [(f"{name}<{level}>",) for level in LEVELS for name in (
            "default", "lto", "thinlto", "lto-pre-link", "thinlto-pre-link")])

    def test_opt_accepts_edited_text(self):
        for level in LEVELS[1:]:
            text = printed(f"default<{level}>")
            edited = must(PASSLINE, "fmt", "-disable-pass=coro-early", "-", input=text)
            self.assertIn(b"coro-early", text)
            self.assertNotIn(b"coro-early", edited)
            must(OPT, f"-passes={edited.decode().strip()}", "-disable-output",
                 unoptimized(PROGRAMS[0], X86))


if __name__ == "__main__":
    unittest.main()
