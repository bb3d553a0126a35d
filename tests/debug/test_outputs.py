"""tinyc's reproducers, trace and dumps."""

import json
import re
import unittest

from scratch import ARITHMETIC, FAULTY, PROGRAMS, Scratch


class Outputs(Scratch):
    def assert_replays(self, *flags):
        """Returns the script, which must fail as the compilation did, without its input."""
        source = self.folder / "in $put's.ir"
        source.write_text((PROGRAMS / "arithmetic.ir").read_text())
        failed = self.call("tinyc", source, FAULTY, "-reproducer=a b", *flags, status=1).stderr
        note, failure = failed.splitlines()
        self.assertEqual(note, "note: to replay the failure, run: sh 'a b-replay.sh'")
        source.unlink()
        replayed = self.call("sh", "a b-replay.sh", status=1).stderr
        line_number = re.compile(r"line \d+")  # the function is in another file now
        self.assertEqual(line_number.sub("", replayed), line_number.sub("", failure) + "\n")
        self.call("passline", "fmt", "a b-pipeline.txt")
        return self.read("a b-replay.sh")

    def test_a_failed_pass_replays_on_one_function(self):
        script = self.assert_replays("-insert-after=div-to-shift:refuse-division",
                                     "-disable-pass=div-to-shift")
        self.assertIn("-start-before=refuse-division,0", script)
        self.assertEqual(self.read("a b-before.ir").count("func "), 1)

    def test_broken_ir_replays_at_each_level_and_stage(self):
        for level in ("-O0", "-O2"):
            for step in ("verify", "isel", "phi-node-elimination", "prologepilog"):
                with self.subTest(level=level, step=step):
                    script = self.assert_replays(level, f"-insert-after={step}:drop-return",
                                                 "-verify-each")
                    self.assertIn("invalid after drop-return", script)

    def test_the_trace_and_the_json_hold_every_step(self):
        steps = self.call("tinyc", "-print-pipeline=list").stdout.split()
        described = json.loads(self.call("tinyc", "-print-pipeline=json").stdout)
        self.assertEqual([step["name"] for step in described["steps"]], steps)
        self.call("tinyc", ARITHMETIC, "-time-trace", "-opt-bisect-limit=20")
        events = json.loads(self.read("trace.json"))["traceEvents"]
        traced = [event for event in events if event["cat"] == "step"]
        for function in ("half", "midpoint", "square_of_sum", "show_bits", "main"):
            self.assertEqual([event["name"].split(",")[0] for event in traced
                              if event["args"]["unit"] == function], steps)
        for earlier, later in zip(traced, traced[1:]):
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"] + 0.002)

    def test_watching_does_not_change_the_code(self):
        watched = self.call("tinyc", ARITHMETIC, "-print-before-all", "-print-changed", "-stats",
                            "-verify-each", "-time-passes", "-html-report", "-reproducer")
        self.assertEqual(watched.stdout, self.call("tinyc", ARITHMETIC).stdout)
        self.assertIn("*** IR Changed By machine-cse on machine-function square_of_sum ***",
                      watched.stderr)


if __name__ == "__main__":
    unittest.main()
