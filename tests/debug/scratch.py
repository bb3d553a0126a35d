"""A test case that runs the built programs in a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parents[2] / "examples/compiler/programs"
ARITHMETIC = str(PROGRAMS / "arithmetic.ir")
FAULTY = "-load-pass-plugin=" + os.environ["FAULTY"]


class Scratch(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.temporary = self.folder / "it's $temporary"
        self.temporary.mkdir()
        self.environment = dict(os.environ, TMPDIR=str(self.temporary),
                                PATH=os.environ["BIN"] + os.pathsep + os.environ["PATH"])

    def call(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def read(self, name):
        return (self.folder / name).read_text()

    def script(self, text):
        """Returns the words that run `text`, in which "$@" is the flags."""
        (self.folder / "check.sh").write_text(text + "\n")
        return "sh", "check.sh"
