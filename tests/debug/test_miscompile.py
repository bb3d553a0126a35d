"""Bisection and audits of tinyc, judged by what its programs print."""

import re
import unittest
from pathlib import Path

from scratch import FAULTY, PROGRAMS, Scratch


class Miscompile(Scratch):
    def check(self, program="arithmetic"):
        return "sh", Path(__file__).resolve().with_name("check.sh"), PROGRAMS / f"{program}.ir"

    def test_bisect_names_the_pass_and_the_function(self):
        found = self.call("passline", "bisect", "--", *self.check(), FAULTY).stdout
        self.assertIn("\n    div-to-shift on function midpoint\n", found)
        good, bad = re.findall(r"-opt-bisect-limit=\d+", found)
        self.call(*self.check(), FAULTY, good)
        self.call(*self.check(), FAULTY, bad, status=1)

    def test_every_limit_gives_correct_programs(self):
        for source in sorted(PROGRAMS.glob("*.ir")):
            count = self.call("tinyc", source, "-opt-bisect-limit=-1").stderr.count("BISECT")
            flags = [f"-opt-bisect-limit={limit}" for limit in range(count + 1)]
            limits = {self.call("tinyc", source, flag, "-verify-each").stdout: flag
                      for flag in flags}
            self.assertGreater(len(limits), 1, "no limit changed the code")
            for limit in limits.values():  # one for each different assembly
                with self.subTest(program=source.stem, limit=limit):
                    self.call(*self.check(source.stem), limit)

    def test_the_healthy_compiler_passes_its_audit(self):
        summary = self.call("passline", "audit", "--", *self.check()).stdout
        self.assertRegex(summary, r"^([1-9]\d*) of \1 optional steps can be left out\n$")


if __name__ == "__main__":
    unittest.main()
