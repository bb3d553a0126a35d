"""passline-llc as a program: files, errors, and the flags that watch LLVM's passes."""

import json
import os
import pty
import subprocess
import unittest

from harness import (LLC, OPT, OURS, PASSLINE, PROGRAMS, VERSION, X86, folder, from_c, must,
                     output_of, reference, run)

PLUGIN = f"-load-pass-plugin={os.environ['PLUGIN']}"
TWO_FUNCTIONS = f"""target triple = "{X86}"
define i32 @first(i32 %x) {{
  %y = mul i32 %x, 10
  ret i32 %y
}}
define i32 @second() {{
  ret i32 42
}}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.here = folder()
        self.write("two.ll", TWO_FUNCTIONS)

    def write(self, name, text):
        (self.here / name).parent.mkdir(exist_ok=True)
        (self.here / name).write_bytes(text.encode())

    def files(self):
        return sorted(str(path.relative_to(self.here)) for path in self.here.rglob("*.*"))

    def llc(self, *words, status=0, **options):
        """Returns standard output and standard error."""
        result = run(OURS, *words, cwd=self.here, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout.decode(errors="replace"), result.stderr.decode()

    def assertRefused(self, status, part, *words):
        before = self.files()
        self.assertIn(part, self.llc(*words, status=status)[1])
        self.assertEqual(self.files(), before)


class Files(InFolder):
    def test_help_and_version(self):
        for flag in "-mtriple", "-ir-passes", "-disable-pass", "-time-passes", "-regalloc":
            self.assertIn(flag, self.llc("--help")[0])
        self.assertIn(f"with LLVM {VERSION}.", self.llc("--version")[0])

    def test_names_of_outputs(self):
        self.write("sub/50%.ll", TWO_FUNCTIONS)
        self.llc("two.ll")
        self.llc("two.ll", "-filetype=obj")
        self.llc("two.ll", "-filetype=obj", "-mtriple=x86_64-windows-msvc")
        self.llc("two.ll", "-filetype=null")
        self.llc("two.ll", "sub/50%.ll", "--out-dir", "out")
        self.assertEqual(self.files(), ["out/50%.s", "out/two.s", "sub/50%.ll", "two.ll", "two.o",
                                        "two.obj", "two.s"])

    def test_standard_input_and_bitcode(self):
        bitcode = must(OPT, self.here / "two.ll")
        for data in bitcode, TWO_FUNCTIONS.encode():
            self.assertEqual(must(OURS, input=data), must(LLC, input=data))

    def test_text_as_editors_save_it(self):
        expected = self.llc("two.ll", "-o", "-")
        self.write("two.ll", "\ufeff" + TWO_FUNCTIONS.replace("\n", "\r\n"))
        self.assertEqual(self.llc("two.ll", "-o", "-"), expected)

    def test_a_link_is_written_through(self):
        (self.here / "link.s").symlink_to("real.s")
        self.llc("two.ll", "-o", "link.s")
        self.assertTrue((self.here / "link.s").is_symlink())
        self.assertIn("second:", (self.here / "real.s").read_text())

    def test_inputs_keep_their_own_target_and_code_model(self):
        self.write("arm.ll", TWO_FUNCTIONS.replace(X86, "aarch64-linux-gnu"))
        self.write("large.ll", TWO_FUNCTIONS + "@v = global i32 0\n"
                   "define ptr @address() { ret ptr @v }\n"
                   '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Code Model", i32 4}')
        names = ("two", "arm", "large")
        self.llc(*(self.here / f"{name}.ll" for name in names))
        for name in names:
            self.assertEqual((self.here / f"{name}.s").read_bytes(),
                             reference(self.here / f"{name}.ll"))

    def test_progress_is_for_terminals(self):
        self.write("more.ll", TWO_FUNCTIONS)
        self.assertEqual(self.llc("two.ll", "more.ll"), ("", ""))
        screen, terminal = pty.openpty()
        subprocess.run([OURS, "two.ll", "more.ll"], cwd=self.here, stderr=terminal, check=True)
        self.assertIn(b"[2/2] more.ll", os.read(screen, 1000))


class Errors(InFolder):
    def test_bad_usage(self):
        self.write("sub/two.ll", TWO_FUNCTIONS)
        self.assertRefused(2, "did you mean", "two.ll", "-filetyp=obj")
        self.assertRefused(2, "-o takes one input", "two.ll", "sub/two.ll", "-o", "x.s")
        self.assertRefused(2, "the same file", "two.ll", "sub/two.ll", "--out-dir=.")
        self.assertRefused(2, "replace the input", "two.ll", "-o", "./two.ll")
        self.assertRefused(2, "the object's file", "two.ll", "-filetype=obj", "-split-dwarf-file=x",
                           "-split-dwarf-output=two.o")
        self.assertRefused(2, "float-abi", "two.ll", "-float-abi=mushy")
        self.assertRefused(2, "-print-isel-input cannot change", "two.ll", "-print-isel-input")
        self.assertRefused(2, "-split-dwarf-file", "two.ll", "-split-dwarf-output=x.dwo")
        self.assertRefused(2, "-run-pass cannot go", "-run-pass=none", "-stop-after=tti", "two.ll")

    def test_bad_machines(self):
        self.assertRefused(1, "no target for 'vax", "two.ll", "-mtriple=vax")
        self.assertRefused(2, "'skylak' is no processor", "two.ll", "-mcpu=skylak")
        self.assertRefused(2, "'+axv' is no feature", "two.ll", "-mattr=+sse2,+axv")
        self.assertRefused(1, "tiny", "two.ll", "-code-model=tiny")

    def test_refused_pipelines(self):
        self.assertRefused(1, "'machine-cp' needs", "two.ll", "-insert-before=greedy:machine-cp")
        self.assertRefused(1, "allocator's assignment", "two.ll", "-stop-after=greedy,1")
        self.assertRefused(1, "the input is IR", "two.ll", "-start-after=machine-cse")
        self.assertRefused(1, "the input is IR", "two.ll", "-start-before=finalize-isel")
        self.assertRefused(1, "the input is IR", "two.ll", "-run-pass=machine-cse")
        self.assertRefused(1, "unknown pass name 'gvm'", "two.ll", "-ir-passes=gvm")
        self.assertRefused(1, "peephole", "two.ll", "-passes-ep-peephole=dce")
        self.assertRefused(1, "-passes-ep-peephole=globalopt", "two.ll", "-ir-passes=default<O2>",
                           "-passes-ep-peephole=globalopt")
        self.assertRefused(1, "fires its own point", "two.ll", "-ir-passes=default<O2>",
                           "-passes-ep-optimizer-last=default<O1>")

    def test_bad_input_leaves_the_old_output(self):
        self.write("bad.s", "old")
        for text, part in (
                ("define void @f() {\n  rett void\n}", "bad.ll:2:3"),
                ("BC\xc0\xde", "bad.ll"),
                ('define void @f() { call void asm "oops", ""()\n ret void }', "oops"),
                ("declare void @llvm.aarch64.hint(i32)\n"
                 "define void @f() { call void @llvm.aarch64.hint(i32 0)\n ret void }", "select")):
            self.write("bad.ll", text)
            self.assertRefused(1, part, "bad.ll", f"-mtriple={X86}")
            self.assertEqual((self.here / "bad.s").read_text(), "old")

    def test_files_that_cannot_be_used(self):
        self.assertRefused(1, "cannot read 'none.ll'", "none.ll")
        self.assertRefused(1, "cannot write 'none/x.s'", "two.ll", "-o", "none/x.s")
        self.assertRefused(1, "cannot write 'none/x.dwo'", "two.ll", "-filetype=obj",
                           "-split-dwarf-file=x", "-split-dwarf-output=none/x.dwo")

    def test_a_batch_goes_on_after_an_error(self):
        self.write("bad.ll", "nonsense")
        self.write("invalid.ll", "define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }\n"
                   '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}')
        errors = self.llc("bad.ll", "invalid.ll", "two.ll", status=1)[1]
        self.assertIn("bad.ll:1:1", errors)
        self.assertIn("invalid.ll: the IR is not valid", errors)
        self.assertEqual(self.files(), ["bad.ll", "invalid.ll", "two.ll", "two.s"])

    def test_a_fatal_error_says_that_the_batch_ends(self):
        self.write("more.ll", TWO_FUNCTIONS)
        self.assertRefused(1, "later inputs", "two.ll", "more.ll", "-code-model=tiny")


class Watching(InFolder):
    def test_explain_and_print(self):
        flags = (f"-mtriple={X86}", "-disable-machine-cse")
        self.assertIn("-disable-machine-cse", self.llc(*flags, "-explain=machine-cse")[0])
        self.assertIn("LLVM's list", self.llc("two.ll", "-explain")[0])
        self.assertIn("x86-isel\n", self.llc(*flags, "-print-pipeline=list")[0])
        json.loads(self.llc(*flags, "-print-pipeline=json")[0])
        self.assertEqual(self.files(), ["two.ll"])

    def test_dumps_show_ir_and_then_machine_code(self):
        log = self.llc("two.ll", "-print-before=codegenprepare", "-print-after=machine-cse",
                       "-filter-print-funcs=first")[1]
        self.assertRegex(log, r"(?s)codegenprepare.*mul i32.*machine-cse.*Machine code for func")
        self.assertNotIn("second", log)
        changes = self.llc("two.ll", "-print-changed")[1]
        self.assertIn("virtregrewriter", changes)
        self.assertNotIn("machine-sink", changes)

    def test_watching_changes_no_byte(self):
        for program in PROGRAMS:
            source = from_c(program, X86, "-O2", "-g")
            self.assertEqual(output_of(source, "-filetype=obj", "-verify-each", "-time-passes"),
                             reference(source, "-filetype=obj"))

    def test_timing_and_reports(self):
        log = self.llc("two.ll", "-ir-passes=dce", "-time-passes", "-time-trace=trace.json",
                       "-html-report=report.html")[1]
        trace = json.loads((self.here / "trace.json").read_text())
        for name in "ir-passes", "x86-isel", "greedy":
            self.assertIn(name, log)
            self.assertIn(name, json.dumps(trace))
            self.assertIn(name, (self.here / "report.html").read_text())

    def test_bisection_names_the_pass_and_function(self):
        self.assertIn("$666", self.llc("two.ll", PLUGIN, "-o", "-")[0])
        self.assertIn("$42", self.llc("two.ll", PLUGIN, "-disable-pass=spoil", "-o", "-")[0])
        found = must(PASSLINE, "bisect", "--", "sh", "-c",
                     f'"{OURS}" two.ll "{PLUGIN}" -o - "$@" | grep -q \'[$]42\'', "sh",
                     cwd=self.here).decode()
        self.assertIn("spoil", found)
        self.assertIn("second", found)

    def test_audit_finds_a_pass_that_a_check_relies_on(self):
        script = f'"{OURS}" two.ll "{PLUGIN}" -O0 -o - "$@" | grep -q 666'
        found = run(PASSLINE, "audit", "--", "sh", "-c", script, "sh", cwd=self.here)
        self.assertIn(b"spoil", found.stdout)
        self.assertNotIn(b"livedebugvalues", found.stdout)

    def test_a_reproducer_replays_the_failure(self):
        self.write("bad.ll", "declare void @llvm.aarch64.hint(i32)\n"
                   "define void @f() { call void @llvm.aarch64.hint(i32 0)\n ret void }")
        self.llc("bad.ll", f"-mtriple={X86}", "-O1", "-reproducer=crash", status=1)
        self.assertIn("llvm.aarch64.hint", (self.here / "crash-before.ir").read_text())
        replayed = run("sh", "crash-replay.sh", cwd=self.here)
        self.assertEqual(replayed.returncode, 1)
        self.assertIn(b"Cannot select", replayed.stderr)

    def test_bisection_skips_llvms_own_passes(self):
        source = from_c(PROGRAMS[0], X86, "-O2")
        whole, log = self.llc(source, "-opt-bisect-limit=-1", "-o", "-")
        self.assertEqual(whole.encode(), reference(source))
        count = log.count("BISECT: running")
        self.assertRegex(log, r"BISECT: running pass \(\d+\).*machine-cse.*collatz")
        outputs = {self.llc(source, f"-opt-bisect-limit={limit}", "-verify-machineinstrs", "-o",
                            "-")[0] for limit in range(0, count, count // 12)}
        self.assertGreater(len(outputs), 5)


if __name__ == "__main__":
    unittest.main()
