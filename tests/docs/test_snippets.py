"""The snippet checker accepts right pages and refuses wrong ones. Its argument is a C compiler."""

import sys
import tempfile
import unittest
from pathlib import Path

import snippets

COMPILER = sys.argv.pop()

RIGHT = [
    "```c\nint main(void) { return 0; }\n```\n",
    "```console\n$ seq 4 > n\n$ cat n\n1\n...\n4\n```\n",
    "```console\n$ echo took 12 ms\ntook ... ms\n```\n",
    "```console\n$ echo refused >&2; false\nrefused\n```\n",
    "<!-- from tests/run -->\n```sh\n    set -eu\n```\n",
    "<!-- run by .ci/run -->\n```sh\ntests/run   # all tests\n```\n",
    "<!-- needs llvm -->\n```console\n$ false\n```\n",
    "```text\nanything\n```\n[itself](page.md#top)\n",
]

WRONG = {
    "```c\nint main(void) { return 3; }\n```\n": "exits with 3",
    "```c\nint half_a_program;\n```\n": "exits with",
    "```console\n$ seq 2\n2\n1\n```\n": "does not print '1'",
    "```console\n$ echo 12\n1\n```\n": "does not print '1'",
    "```console\n$ false\n```\n": "exits with 1",
    "```console\nls\n```\n": "starts with",
    "<!-- from tests/run -->\n```sh\nset -eu\nset -eu\n```\n": "not an excerpt",
    "<!-- from nowhere.c -->\n```c\nint a;\n```\n": "no file",
    "<!-- run by .ci/run -->\n```sh\ntests/walk\n```\n": "does not run",
    "```cmake\nproject(a)\n```\n": "nothing tests",
    "```c\nint a;\n": "never closed",
    "[gone](gone.md)\n": "leads nowhere",
}


def faults(text):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text("# A page\n\n" + text)
        return "\n".join(snippets.faults(page, Path(folder), [COMPILER], has_llvm=False))


class Checker(unittest.TestCase):
    def test_right_pages_pass(self):
        for text in RIGHT:
            with self.subTest(text):
                self.assertEqual(faults(text), "")

    def test_wrong_pages_fail(self):
        for text, message in WRONG.items():
            with self.subTest(text):
                self.assertIn(message, faults(text))


if __name__ == "__main__":
    unittest.main()
