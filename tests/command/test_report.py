#!/usr/bin/env python3
"""--report, --perf-map and the progress of `warm`, as a user meets them."""

import json
import os
import pty
import re
import subprocess
import termios
import unittest
from html.parser import HTMLParser
from pathlib import Path

from test_command import RETRACE, CommandTest

ELEMENTS = set("html meta title style h1 h2 nav a p b bdi small span section div i ul li details summary table tr td "
               "code mark footer".split())

# Nearly all of its time is on line 3, in a function that both compilers inline.
HOT = """function mix(x) {
  let h = x | 0;
  h = Math.imul(h, 31) % 1009 + Math.imul(h, 37) % 1013 + Math.sin(h) + Math.imul(h, 41) % 1019;
  return h;
}
function drive() {
  let sum = 0;
  for (let i = 0; i < 3e6; i++) sum += mix(i);
  return sum;
}
drive();
"""

BRANCHING = """let rare = 0;
for (let i = 0; i < 1000; i++) {
  if (i >= 400) rare++;
}
"""


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def text(self):
        return "".join(child if isinstance(child, str) else child.text() for child in self.children)

    def walk(self):
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def all(self, tag, style=None):
        return [each for each in self.walk()
                if each.tag == tag and (style is None or style in each.attributes.get("class", "").split())]

    def section(self, name):
        (found,) = [each for each in self.all("section") if each.attributes["id"] == name]
        return found

    def rows(self):
        return [[cell.text() for cell in row.all("td")] for row in self.all("tr")]


class Parser(HTMLParser):
    CLOSES = {"td": ["td"], "tr": ["td", "tr"], "/table": ["td", "tr"]}

    def __init__(self):
        super().__init__()
        self.open = [Element("html", [])]

    def close_implied(self, tag):
        while self.open[-1].tag in self.CLOSES.get(tag, []):
            self.open.pop()

    def handle_starttag(self, tag, attrs):
        self.close_implied(tag)
        element = Element(tag, attrs)
        self.open[-1].children.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag):
        self.close_implied("/" + tag)
        if self.open.pop().tag != tag:
            raise ValueError(f"</{tag}> closes another element")

    def handle_data(self, data):
        self.open[-1].children.append(data)


def has_jit():
    result = subprocess.run([RETRACE, "--no-cache", "--stats=json", "-e", "for (let i = 0; i < 1e4; i++);"],
                            capture_output=True, timeout=120)
    return "code_bytes" in json.loads(result.stderr)["counters"]


needs_jit = unittest.skipUnless(has_jit(), "this build compiles nothing")


class ReportTest(CommandTest):
    def report(self, *arguments, status=0):
        """Also checks that the page is well formed, and can neither run nor fetch anything."""
        path = self.folder / "my report.html"
        path.unlink(missing_ok=True)
        result = self.run_retrace("--report", path.name, *arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        parser = Parser()
        parser.feed(path.read_bytes().decode("utf-8"))
        (page,) = parser.open
        for element in page.walk():
            self.assertIn(element.tag, ELEMENTS)
            self.assertEqual([name for name in element.attributes if name.startswith(("on", "src"))], [])
            self.assertTrue(element.attributes.get("href", "#").startswith("#"))
        self.assertIn("Where the time went", page.text())
        return page

    def hottest(self, page, section):
        """The heading of a section's first entry, and the number and text of its hottest line."""
        entry = page.section(section).all("details")[0]
        row = max(entry.all("tr"), key=lambda each: each.attributes.get("style", ""))
        return entry.all("summary")[0].text(), *row.rows()[0][1:]

    def setback(self, page, title):
        groups = [group for group in page.section("setbacks").all("details") if title in group.all("summary")[0].text()]
        self.assertEqual(len(groups), 1, page.section("setbacks").text())
        return groups[0]


class Writing(ReportTest):
    def test_every_ending_writes_it(self):
        for arguments, status, ending in (
                (["-e", ""], 0, "exit status 0"),
                (["-e", "process.exit(5)"], 5, "exit status 5"),
                (["-e", "null.x"], 1, "exit status 1"),
                (["-e", "("], 1, "exit status 1"),
                (["-e", "process.chdir('/')"], 0, "exit status 0"),
                (["--timeout=50ms", "-e", "for (;;);"], 1, "stopped by --timeout"),
                (["--max-heap=4M", "-e", "for (const all = []; ; ) all.push([0])"], 1, "out of memory")):
            with self.subTest(arguments):
                self.assertIn(ending, self.report(*arguments, status=status).section("time").text())

    def test_a_bad_path_is_refused_before_the_program_runs(self):
        (self.folder / "folder.html").mkdir()
        for path in ("missing/report.html", "folder.html"):
            result = self.assert_fails(["--report", path, "-p", "1"], 1, f"cannot write the report '{path}'")
            self.assertEqual(result.stdout, "")

    def test_a_program_is_not_taken_for_the_report(self):
        self.assert_fails(["--report", self.write("main.js", "1")], 2, "--report takes")
        self.assertEqual((self.folder / "main.js").read_text(), "1")

    def test_failing_to_write_it_fails_the_run(self):
        (self.folder / "out").mkdir()
        self.assert_fails(["--report=out/r.html", "-e", "fs.rmSync('out', { recursive: true })"], 1, "cannot write")

    def test_a_forked_child_writes_none(self):
        self.write("child.js", "console.log(process.execArgv)")
        self.assert_prints(["--report", "r.html", "--no-cache", "-e", "child_process.fork('child.js')"],
                           "[ '--no-cache' ]\n")

    def test_sampling_disturbs_no_wait(self):
        self.write("a.js", """
          const text = require('child_process').execSync('sleep 0.05; echo child').toString();
          const waited = Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
          setTimeout(() => console.log(text.trim(), waited), 200);""")
        self.assert_prints(["--report=r.html", "a.js"], "child timed-out\n")
        self.assertTrue(self.report("a.js").all("p", "verdict")[0].text().startswith("Waiting"))

    def test_it_keeps_nothing_alive(self):
        self.write("a.js", """
          const body = `for (let j = 0; j < 2000; j++) s += j > 900 ? j : 1; return '${'-'.repeat(5e4)}`;
          for (let i = 0; i < 400; i++) new Function(`let s = 0; ${body}${i}'`)();""")
        self.assertIn("Tree 1" if has_jit() else "anonymous", self.report("--max-heap=8M", "--no-cache", "a.js").text())


class Attribution(ReportTest):
    def check_hot_lines(self, page, tier):
        heading, line, _ = self.hottest(page, "functions")
        self.assertRegex(heading, f"^mix hot.js:1{tier}")
        self.assertEqual(line, "3")
        heading, line, _ = self.hottest(page, "loops")
        self.assertRegex(heading, f"^drive hot.js:8{tier}")
        self.assertEqual(line, "8")

    def test_interpreter(self):
        self.check_hot_lines(self.report("--jit=off", self.write("hot.js", HOT.replace("3e6", "1e6"))), "interpreter")

    @needs_jit
    def test_inlined_code_cold_and_from_the_cache(self):
        self.write("hot.js", HOT)
        for mode, tier in (("trace", "trace"), ("function", "optimized")):
            for is_cached in (False, True):
                with self.subTest(mode, is_cached=is_cached):
                    page = self.report(f"--jit={mode}", "hot.js")
                    self.check_hot_lines(page, tier)
                    self.assertIn("inlined in callers", page.section("functions").all("details")[0].text())
                    self.assertEqual(", 0 loaded from the cache" not in page.text(), is_cached)

    @needs_jit
    def test_the_loop_of_a_built_in_names_its_caller(self):
        page = self.report("-e", "const all = Array(1e6).fill(2);\nall.map((x) => Math.sin(x) + Math.log(x) + x ** x)")
        self.assertRegex(page.section("loops").all("details")[0].text(), r"^Array.map.*Called at \[eval\]:2")

    @needs_jit
    def test_regular_expressions(self):
        page = self.report("-e", "/^(a+)+<b>$/.test('a'.repeat(24) + '<b>!')")
        self.assertIn("/^(a+)+<b>$/", page.section("regexps").text())


@needs_jit
class Trees(ReportTest):
    def exits(self, page):
        (tree,) = page.all("div", "tree")
        return tree.text(), [(each.all("b")[0].text(), each.all("code")[0].text()) for each in tree.all("li")]

    def test_exits_are_counted_cold_and_from_the_cache(self):
        self.write("a.js", BRANCHING)
        for origin in ("compiled in this run", "from the cache"):
            text, exits = self.exits(self.report("--jit=trace", "a.js"))
            self.assertIn(origin, text)
            self.assertIn("600× to a branch", text)
            self.assertEqual(exits[0], ("600×", "if (i >= 400) rare++;"))

    def test_a_report_leaves_no_counter_in_the_cache(self):
        self.write("a.js", BRANCHING + "console.log(rare)")
        self.report("a.js")
        self.assert_prints(["a.js"], "600\n")


class Setbacks(ReportTest):
    @needs_jit
    def test_deoptimizations_say_what_was_assumed(self):
        for body, usual, odd, title in (("v.x", "{ x: 1 }", "{ y: 1, x: 1 }", "another shape"),
                                        ("v * v", "3", "1e9", "small integer"),
                                        ("v[1]", "[1, 2]", "[1]", "element was missing")):
            with self.subTest(body):
                self.write("a.js", f"function f(v) {{\n  return {body};\n}}\n"
                                   f"Array.from([...Array(3e4).fill({usual}), {odd}], f);")
                group = self.setback(self.report("--no-cache", "--jit=function", "a.js"), title)
                self.assertEqual([each.text() for each in group.all("li")], [f"1×a.js:2return {body};"])

    @needs_jit
    def test_an_invalidation_names_the_change(self):
        self.write("a.js", "class A { get() { return 1; } }\nconst a = new A();\n"
                           "for (let i = 0; i < 1e4; i++) a.get();\nA.prototype.get = null;")
        self.assertRegex(self.setback(self.report("a.js"), "Something changed").text(), "1×a.js:3.*Changed at a.js:4")

    @needs_jit
    def test_an_abort_is_at_its_loop(self):
        self.write("a.js", "function* g() {\n  for (let i = 0; i < 1e4; i++) yield i;\n}\n[...g()];")
        self.assertIn("a.js:2", self.setback(self.report("--jit=trace", "a.js"), "yield").text())

    def test_a_rejected_pack_is_at_its_source(self):
        self.assert_prints([self.write("a.js", "// long enough\n" * 50)], "")
        for pack in self.cache.glob("*.retrace-pack"):
            pack.write_bytes(pack.read_bytes()[:100])
        self.assertIn("a.js:1", self.setback(self.report("a.js"), "damaged").text())

    def test_every_reason_has_words(self):
        source = Path(__file__).parents[2] / "src"
        counters = {name for path in source.rglob("*.[ch]*") if "report" not in path.parts for name in
                    re.findall(r'"((?:aborts|traces\.rejected|cache\.rejected)\.\w+)"', path.read_text())}
        self.assertGreater(len(counters), 15)
        wording = (source / "cli/report/wording.cpp").read_text()
        self.assertEqual([name for name in counters if f'"{name}"' not in wording], [])


class Text(ReportTest):
    LOOP = "for (let i = 0, s = 0; i < 2e6; i++) s += Math.sin(i);"

    def test_markup_stays_text(self):
        markup = "</script></style><img src=x onerror=alert(1)>&amp;\"'"
        name = "<img onerror=x> é & co.js"
        self.write(name, f"const o = {{ {json.dumps(markup)}() {{\n  {self.LOOP} // {markup}\n}} }};\n"
                         "Object.values(o)[0]();")
        page = self.report(name)
        heading, _, text = self.hottest(page, "functions")
        self.assertTrue(heading.startswith(f"{markup} {name}:1"), heading)
        self.assertEqual(text, f"  {self.LOOP} // {markup}")
        self.assertEqual(page.all("h1")[0].text(), name)

    def test_files_as_users_save_them(self):
        lines = ["function café() { // ñ 😀", "", f"  {self.LOOP}", "} café();"]
        for mark, ending in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r"), ("", "\u2028")):
            with self.subTest(repr(mark + ending)):
                page = self.report(self.write("a b.js", mark + ending.join(lines)))
                self.assertEqual([row[1:] for row in page.section("functions").all("details")[0].rows()],
                                 [[str(number), line] for number, line in enumerate(lines, 1)])

    def test_lone_surrogates_and_bad_bytes_are_replaced(self):
        self.write("a.js", rf"eval('({{ \'a\ud800\'() {{ {self.LOOP} /* \udc00\0 */ }} }})')['a\ud800']()")
        heading, _, text = self.hottest(self.report("a.js"), "functions")
        self.assertTrue(heading.startswith("a\ufffd "), heading)
        self.assertIn("/* \ufffd  */", text)
        page = self.report(self.write("b.js", self.LOOP.encode() + b" // \xff-\xe2"))
        self.assertEqual(self.hottest(page, "functions")[2], self.LOOP + " // \ufffd-\ufffd")

    def test_a_minified_file_gives_a_small_page(self):
        filler = "".join(f"function é{number}(){{return {number}}}" for number in range(20000))
        page = self.report(self.write("min.js", filler + self.LOOP + filler))
        _, line, text = self.hottest(page, "loops")
        self.assertEqual(line, f"1:{len(filler) + 1}")
        self.assertTrue(text.startswith(self.LOOP), text)
        self.assertLess(len(page.text()), 20000)


@needs_jit
class PerfMap(CommandTest):
    def symbols(self, *arguments, before=""):
        script = f'{before} echo $$; exec "$0" --perf-map "$@"'
        result = subprocess.run(["sh", "-c", script, RETRACE, *arguments], cwd=self.folder, capture_output=True,
                                text=True, timeout=120, check=True)
        path = Path(f"/tmp/perf-{result.stdout.split()[0]}.map")
        self.addCleanup(path.unlink)
        self.assertEqual(path.lstat().st_mode & 0o170077, 0o100000)
        return [re.fullmatch("[0-9a-f]+ [0-9a-f]+ (.+)", line)[1] for line in path.read_text().splitlines()]

    def test_it_names_code_compiled_or_loaded(self):
        self.write("a.js", "const o = { 'a\\nb'(x) { return /\\d+y/.test(x); } };\n"
                           "Array.from(Array(3e4).fill('1'.repeat(50)), o['a\\nb']);\nfor (let i = 0; i < 1e4; i++);")
        for _ in ("cold", "warm"):
            symbols = self.symbols("a.js")
            for expected in (f"function a b {self.folder}/a.js:1:13", f"trace (top level) {self.folder}/a.js:3:1",
                             "regexp /\\d+y/"):
                self.assertIn(expected, symbols)

    def test_it_follows_no_link(self):
        self.write("precious", "kept")
        self.symbols("-e", "for (let i = 0; i < 1e4; i++);", before='ln -sf "$PWD/precious" /tmp/perf-$$.map;')
        self.assertEqual((self.folder / "precious").read_text(), "kept")


class Progress(CommandTest):
    def on_terminal(self, program, columns=100, terminal="xterm"):
        """What was sent, and the lines that are left on the screen."""
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        termios.tcsetwinsize(slave, (24, columns))
        with subprocess.Popen([RETRACE, "warm", "--timeout=60", self.write("a.js", program)], stdout=slave,
                              stderr=slave, cwd=self.folder, env=os.environ | {"TERM": terminal}):
            os.close(slave)
            sent = b""
            try:
                while chunk := os.read(master, 4096):
                    sent += chunk
            except OSError:  # The other end is closed.
                pass
        screen = []
        for line in sent.decode().split("\n")[:-1]:
            shown = ""
            for part in line.split("\r"):
                shown = part[3:] if part.startswith("\x1b[K") else part + shown[len(part):]
            screen.append(shown)
        return sent.decode(), screen

    def test_it_shows_each_stage_and_leaves_a_summary(self):
        sent, screen = self.on_terminal("console.log('a'); setTimeout(() => console.error('b'), 150)")
        self.assertRegex(sent, r"(?s)Warming, running: 0 .*a\r\n.*Warming, running: [12] f.*Warming, saving 1 of")
        self.assertRegex("\n".join(screen), r"^a\nb\nWarmed: 2 functions run, \d+ compilations?, \d+\.\d s$")

    def test_it_spoils_no_output(self):
        for write in ("process.stdout.write('a')", "require('fs').writeSync(1, 'a')",
                      "require('child_process').execSync('printf a', { stdio: 'inherit' })"):
            with self.subTest(write):
                self.assertEqual(self.on_terminal(f"{write}; setTimeout(() => {{}}, 150)")[1][:-1], ["a"])
        self.assertEqual(self.on_terminal("throw 1")[1][0], "Uncaught 1")

    def test_it_fits_a_narrow_terminal(self):
        self.assertIn("\x1b[KWarming, ru\r", self.on_terminal("", columns=12)[0])

    def test_there_is_none_elsewhere(self):
        self.assertEqual(self.on_terminal("", terminal="dumb")[0], "")
        self.assert_prints(["warm", "a.js"], "")


if __name__ == "__main__":
    unittest.main()
