"""How bisect and audit treat test commands, well behaved or not."""

import os
import select
import signal
import subprocess
import unittest

from scratch import ARITHMETIC, FAULTY, Scratch

COMPILE = f'tinyc "{ARITHMETIC}" -o out.s "$@"'
# The faulty pass takes one division from each of two functions.
DIVIDES = '[ "$(grep -c idiv out.s)" -ge 2 ]'
CULPRIT = "\n    div-to-shift on function midpoint\n"


class Commands(Scratch):
    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def bisect(self, text, *flags, status=0):
        done = self.call("passline", "bisect", *flags, "--", *self.script(text), FAULTY,
                         status=status)
        return done.stderr if status else done.stdout

    def audit(self, text, *flags, status):
        return self.call("passline", "audit", "--", *self.script(text), *flags, status=status)

    def test_flags_come_last_or_take_the_place_of_braces(self):
        self.assertIn(CULPRIT, self.bisect(f"{COMPILE} && {DIVIDES}"))
        words = [FAULTY, "-passes-ep-pre-isel=drop-return", "-verify-each", "--", ARITHMETIC]
        for command in (["tinyc", "{}"], ["sh", "-c", 'tinyc {} "$@"', "sh"]):
            found = self.call("passline", "bisect", "--", *command, *words).stdout
            self.assertIn("\n    drop-return on function half\n", found)

    def test_a_crash_is_a_failure(self):
        found = self.bisect(f"{COMPILE} && {DIVIDES} || kill -s KILL $$")
        self.assertIn(CULPRIT, found)
        self.assertIn("crashes (Killed", found)

    def test_a_hang_is_a_failure_and_is_ended_with_its_children(self):
        self.call("mkfifo", "held")
        held = os.open(self.folder / "held", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, held)
        found = self.bisect(f"{COMPILE} && {DIVIDES} || {{ sleep 600 >held & yes; }}", "-timeout=2")
        self.assertIn(CULPRIT, found)
        self.assertIn("runs past -timeout=2", found)
        self.assertTrue(select.select([held], [], [], 50)[0], "a child still holds the pipe")

    def test_several_compilations_give_several_candidates(self):
        found = self.bisect(f"{COMPILE} && {COMPILE} && {DIVIDES}")
        self.assertEqual(found.count(CULPRIT[1:]), 2)
        self.assertIn("it is one of these", found)

    def test_a_different_failure_is_pointed_out(self):
        found = self.bisect(f'{COMPILE}; [ "$2" != -opt-bisect-limit=-1 ] || exit 3; {DIVIDES}')
        self.assertIn("With no limit it exits with status 3 instead", found)

    def test_commands_that_cannot_be_bisected(self):
        flaky = f"{COMPILE}; mkdir ran-once || exit 0; exit 1"
        for text, message in ((COMPILE, "there is no failure to find"),
                              (f"{COMPILE}; seq 5000; exit 3", "3 even with no optimization"),
                              (f"{COMPILE}; seq 5000; exit 3", "\n    | 4999\n    | 5000\n"),
                              ("exit 1", "no compiler took the flags"),
                              (f"{COMPILE} -bogus", "| tinyc: unknown flag '-bogus'"),
                              (flaky, "does not give the same result every time")):
            with self.subTest(text):
                self.assertIn(message, self.bisect(text, status=1))

    def test_usage(self):
        for tool in ("bisect", "audit"):
            self.assertIn("-timeout", self.call("passline", tool, "--help").stdout)
            self.assertIn("is missing", self.call("passline", tool, status=2).stderr)
            self.assertIn("0 or more", self.call("passline", tool, "-timeout=-1", "true",
                                                 status=2).stderr)
            self.assertIn("'-timeout'", self.call("passline", tool, "-timout=1", status=2).stderr)
            self.assertIn("cannot run 'no such; program'",
                          self.call("passline", tool, "--", "no such; program", status=1).stderr)

    def test_an_interruption_ends_the_command_and_cleans_up(self):
        command = self.script("echo started >ready; exec sleep 600")
        self.call("mkfifo", "ready")
        with subprocess.Popen(["passline", "bisect", "--", *command], cwd=self.folder,
                              env=self.environment) as tool:
            self.assertEqual(self.read("ready"), "started\n")
            tool.terminate()
            self.assertEqual(tool.wait(timeout=50), -signal.SIGTERM)

    def test_audit_lists_the_instance_that_is_needed(self):
        """Only the second of two instances runs, and the test relies on its work."""
        found = self.audit(f"{COMPILE} && {COMPILE} && ! {DIVIDES}", FAULTY,
                           "-passes-ep-pre-isel=div-to-shift", "-disable-pass=div-to-shift,0",
                           status=1).stdout
        self.assertRegex(found, r"^div-to-shift,1 is not optional: without it the command exits "
                                r"with status 1\n\d+ of \d+ optional")

    def test_audit_tells_a_refused_pipeline_from_a_failed_test(self):
        found = self.audit(COMPILE, FAULTY, "-stop-after=div-to-shift", status=1).stdout
        self.assertIn("div-to-shift,0 is not optional: without it the pipeline is refused\n"
                      "    | tinyc: stop-after=div-to-shift", found)

    def test_commands_that_cannot_be_audited(self):
        self.assertIn("no compiler took the flags", self.audit("true", status=1).stderr)
        self.assertIn("with nothing disabled", self.audit(f"{COMPILE}; false", status=1).stderr)
        cached = f"[ -e out.s ] || {COMPILE}"
        (self.folder / "out.s").unlink()
        self.assertIn("must compile every time", self.audit(cached, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
