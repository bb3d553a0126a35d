"""Drives the HTML report in Chromium. If SCREENSHOTS names a folder, it gets each test's page."""

import os
import re
import sys
import unittest
from pathlib import Path

import chromium
from chromium import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB
from scratch import ARITHMETIC, FAULTY, PROGRAMS, Scratch

FOCUSED = "section:focus-within"


class Report(Scratch):
    @classmethod
    def setUpClass(cls):
        cls.page = chromium.Chromium()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        if "SCREENSHOTS" in os.environ:
            name = self.id().split(".test_")[-1] + ".png"
            Path(os.environ["SCREENSHOTS"], name).write_bytes(self.page.screenshot())
        self.assertEqual(self.page.console(), [])
        self.assertEqual(self.page.evaluate("performance.getEntriesByType('resource')"), [])

    def show(self, *command, status=0):
        log = self.call(*command, "-html-report", status=status).stderr
        self.page.open((self.folder / "report.html").as_uri())
        return log

    def unit(self):
        return self.page.texts("#units :checked")[0].rsplit(" · ", 1)[0]

    def test_overview(self):
        self.show("tinyc", ARITHMETIC)
        self.page.click("#units option", "square_of_sum")
        steps = self.call("tinyc", "-print-pipeline=list").stdout.split()
        self.assertEqual([row.split(",")[0] for row in self.page.texts("nav button span")], steps)
        self.assertGreater(len(self.page.texts("nav h2")), 3)
        self.assertTrue(all(re.fullmatch(r"[\d.]+ [µm]s", time)
                            for time in self.page.texts("nav button small")))
        self.page.click("#show-unchanged")
        self.assertEqual(self.page.texts("section.unchanged"), [])
        self.page.click("#show-unchanged")
        self.page.press("w%right" + ENTER)
        self.assertEqual(set(self.page.texts("mark")), {"%right"})

    def test_each_column_is_the_dump_after_its_step(self):
        log = self.show("tinyc", PROGRAMS / "sort.ir", "-print-after-all")
        dumps = re.findall(r"After (\S+) on \S*function main \*+\n(.*?)(?=^\*\*\*|\Z)",
                           log, re.S | re.M)
        self.assertGreater(len(dumps), 10)
        self.page.click("#units option", "main")
        self.page.evaluate("document.querySelectorAll('section:not(.open) > button')"
                           ".forEach(button => button.click())")
        columns = self.page.evaluate("""[...document.querySelectorAll('section')].map(column => [
            column.querySelector('b').textContent,
            [...column.querySelectorAll('.code > :not(del)')]
                .map(line => line.textContent + '\\n').join('')
        ])""")
        self.assertEqual([tuple(column) for column in columns if column[0] != "input"], dumps)

    def test_changes_are_marked(self):
        self.show("tinyc", ARITHMETIC, FAULTY)
        self.page.click("#units option", "midpoint")
        self.page.click("nav button", "div-to-shift")
        self.assertEqual(self.page.texts(FOCUSED + " del"), ["    %middle = div %sum, 2"])
        self.assertEqual(self.page.texts(FOCUSED + " ins"), ["    %middle = shr %sum, 1"])
        self.page.click(FOCUSED + " ins")
        self.assertGreater(len(self.page.texts("mark")), 0)
        self.page.click("#show-removed")
        self.assertEqual(self.page.texts("del"), [])

    def test_the_keyboard_reaches_everything(self):
        self.show(os.environ["TOYC"], "-passes=grow,idle,lie", "one", "two", "three")
        self.page.press(RIGHT * 3)
        self.assertEqual(self.page.texts(FOCUSED + " b"), ["idle"])
        self.assertEqual(self.page.texts(FOCUSED + " .code"), [])
        self.page.press(ENTER)
        self.assertEqual(self.page.texts(FOCUSED + " .code > *"), ["start", "grown"])
        self.page.press(TAB + ESCAPE + LEFT)
        self.assertEqual(self.page.texts(FOCUSED + " b"), ["grow"])
        self.page.press("jjjk")
        self.assertEqual(self.unit(), "two")
        self.assertEqual(self.page.texts(FOCUSED + " b"), ["grow"])
        self.page.press("/t" + TAB * 2 + DOWN)
        self.assertEqual(self.unit(), "three")
        self.page.request("/refresh")
        self.assertEqual(self.unit(), "three")

    def test_names_and_ir_stay_text(self):
        names = ["</script>", 'a"b', "<img src=x onerror=alert(1)>", "&amp; <!--<script>", "g"]
        self.show(os.environ["TOYC"], "-passes=a'b&$c,fail", *names, status=1)
        self.assertEqual([row.rsplit(" · ")[0] for row in self.page.texts("option")], names)
        self.assertEqual(self.page.texts("nav button span"), ["a'b&$c", "fail"])
        self.assertEqual(self.page.texts("ins"), ['</script><!--"\\\ufffd'])
        self.assertIn("rm </script>", self.page.texts("#alerts p")[0])
        self.assertEqual(self.page.evaluate("[document.images.length, document.scripts.length]"),
                         [0, 2])

    def test_nested_units_and_steps(self):
        self.show(os.environ["TOYC"], "-passes=nest,unroll,idle,grow,link", "f",
                  "-opt-bisect-limit=1")
        self.assertEqual(self.page.texts("section:has(del) small")[0][:10], "#2 · +1 −1")
        self.assertEqual(self.page.texts("section.skipped b"), ["idle", "grow"])
        self.page.click("nav button", "nest")
        self.assertEqual(self.page.texts(FOCUSED + " ins"), ["nested", "grown", "nested"])
        self.page.click("nav button", "link")
        self.assertEqual(self.page.texts("section.changed b"), ["link"])

    def test_steps_that_end_a_unit(self):
        for step, note in (("stop", "stopped the unit"), ("delete", "deleted the unit")):
            self.show(os.environ["TOYC"], f"-passes={step},grow", "g")
            self.assertIn(note, self.page.texts("section small")[1])
            self.assertEqual(self.page.texts("section.skipped b"), ["grow"])

    def test_a_failure_is_shown_first(self):
        self.show("tinyc", ARITHMETIC, FAULTY, "-insert-after=machine-cse:drop-return",
                  "-verify-each", status=1)
        self.assertEqual(self.page.texts(FOCUSED + ".failed b"), ["drop-return"])
        self.assertIn("ret", self.page.texts(FOCUSED + " del")[0])

    def test_a_report_that_was_cut_short_still_opens(self):
        self.show("tinyc", ARITHMETIC)
        report = self.read("report.html")
        (self.folder / "cut.html").write_text(report[:report.rindex('"owner":"main"')])
        self.page.open((self.folder / "cut.html").as_uri())
        self.assertEqual(self.page.texts("#alerts p"), ["The run ended before this report did."])
        self.assertEqual(self.unit(), "half")

    def test_long_functions_are_folded(self):
        body = "".join(f"    print {number}\n" for number in range(3000))
        (self.folder / "long.ir").write_text(f"func @main {{\nentry:\n{body}    ret 0\n}}\n")
        self.show("tinyc", "long.ir")
        shown = len(self.page.texts("section:first-child .code > div"))
        self.assertLess(shown, 500)
        self.page.click("section:first-child .code button")
        self.assertGreater(len(self.page.texts("section:first-child .code > div")), shown + 300)

    def test_a_thousand_functions(self):
        model = re.search(r"func @square_of_sum .*?^}\n", Path(ARITHMETIC).read_text(), re.S | re.M)
        (self.folder / "many.ir").write_text("".join(
            model[0].replace("square_of_sum", f"square_{number}") for number in range(1000)))
        self.show("tinyc", "many.ir")
        self.assertGreaterEqual(len(self.page.texts("option")), 1000)
        self.page.click("#slowest")
        times = self.page.texts("option")
        times = [float(row.split()[-2]) * (1000 if "ms" in row else 1) for row in times]
        self.assertEqual(times, sorted(times, reverse=True))
        self.page.click("#slowest")
        self.page.press("/_99")
        self.assertEqual(len(self.page.texts("option")), 11)
        self.page.press(ENTER + "j" * 10)
        self.assertEqual(self.unit(), "square_999")
        self.assertIn("square_999", self.page.texts(".code")[-1])


if __name__ == "__main__":
    if not chromium.is_installed():
        print("skipped: this test needs chromium and chromedriver on PATH")
        sys.exit(77)
    unittest.main()
