"""Checks every fenced block and relative link of a page. docs/testing.md gives the rules."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
NOT_CODE = ("", "text", "mermaid")
BLOCK = re.compile(
    r"(?P<notes>(?:^ *<!--.*-->\n)*)^ *```(?P<language>.*)\n(?P<body>(?:.*\n)*?) *```$",
    re.MULTILINE,
)


class Fault(Exception):
    """What is wrong with a block."""


@dataclass
class Block:
    line: int
    language: str
    notes: list[str]
    body: str

    def note(self, prefix: str) -> str | None:
        return next((n[len(prefix):].strip() for n in self.notes if n.startswith(prefix)), None)


@dataclass
class Setting:
    scratch: Path
    programs: Path
    compiler: list[str]
    has_llvm: bool


def blocks(page: str) -> Iterator[Block]:
    for match in BLOCK.finditer(page):
        yield Block(
            line=page.count("\n", 0, match.start("language")) + 1,
            language=match["language"].strip(),
            notes=re.findall(r"<!--\s*(.*?)\s*-->", match["notes"]),
            body=textwrap.dedent(match["body"]),
        )


def bare_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def read_source(name: str) -> str:
    if not (ROOT / name).is_file():
        raise Fault(f"there is no file {name}")
    return "\n" + "\n".join(bare_lines((ROOT / name).read_text(encoding="utf-8"))) + "\n"


def check_excerpt(block: Block, name: str) -> None:
    source, excerpt = read_source(name), "\n"
    for line in bare_lines(block.body):
        excerpt += line + "\n"
        if excerpt not in source:
            raise Fault(f"not an excerpt of {name}, from this line on: {line}")


def check_run_by(block: Block, name: str) -> None:
    source = read_source(name)
    for line in bare_lines(block.body):
        command = re.sub(r"^\$ | #.*", "", line)
        if command not in source:
            raise Fault(f"{name} does not run: {command}")


def run(command: list[str], setting: Setting) -> tuple[int, str]:
    path = f"{setting.programs}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, cwd=setting.scratch, env={**os.environ, "PATH": path}, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
    )
    return result.returncode, result.stdout


def check_program(block: Block, setting: Setting) -> None:
    (setting.scratch / "snippet.c").write_text(block.body, encoding="utf-8")
    compiler, *flags = setting.compiler
    for command in ([compiler, "snippet.c", "-o", "snippet", *flags], ["./snippet"]):
        status, output = run(command, setting)
        if status != 0:
            raise Fault(f"{command[0]} exits with {status}:\n{output}")


def check_session(block: Block, setting: Setting) -> None:
    before, *entries = re.split(r"^\$ ", block.body.replace("\\\n", ""), flags=re.MULTILINE)
    if before.strip():
        raise Fault("a console block starts with '$ '")
    for entry in entries:
        command, _, shown = entry.partition("\n")
        status, output = run(["sh", "-c", command], setting)
        expected = [line for line in bare_lines(shown) if line != "..."]
        # A command may fail only if the page shows what it says, and never by a signal.
        if status != 0 and not (expected and status in (1, 2)):
            raise Fault(f"'{command}' exits with {status}:\n{output}")
        remaining = iter(bare_lines(output))
        for line in expected:
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
            if not any(re.fullmatch(pattern, printed) for printed in remaining):
                raise Fault(f"'{command}' does not print '{line}' there, but:\n{output}")


def check_block(block: Block, setting: Setting) -> None:
    if name := block.note("from "):
        check_excerpt(block, name)
    elif name := block.note("run by "):
        check_run_by(block, name)
    elif block.language not in ("c", "console", *NOT_CODE):
        raise Fault(f"nothing tests this {block.language} block: add <!-- from FILE --> before it")
    elif "needs llvm" in block.notes and not setting.has_llvm:
        print(f"line {block.line}: skipped, since it needs LLVM")
    elif block.language == "c":
        check_program(block, setting)
    elif block.language == "console":
        check_session(block, setting)


def faults(page: Path, programs: Path, compiler: list[str], has_llvm: bool) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "examples").symlink_to(ROOT / "examples")
        setting = Setting(Path(scratch), programs, compiler, has_llvm)
        for block in blocks(text):
            try:
                check_block(block, setting)
            except Fault as fault:
                yield f"{page}:{block.line}: {fault}"
    prose = BLOCK.sub("", text)
    if re.search(r"^ *```", prose, re.MULTILINE):
        yield f"{page}: a block is never closed"
    for link in re.findall(r"\]\(([^):#]+)[)#]", re.sub(r"`[^`]*`", "", prose)):
        if not (page.parent / link).exists():
            yield f"{page}: the link to {link} leads nowhere"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of built programs")
    parser.add_argument("--llvm", action="store_true", help="also check blocks that need LLVM")
    parser.add_argument("page", type=Path)
    parser.add_argument("compiler", nargs="+", help="the C compiler, its flags and the libraries")
    args = parser.parse_args()
    found = list(faults(args.page, args.bin.resolve(), args.compiler, args.llvm))
    print("\n".join(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
