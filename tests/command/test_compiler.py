#!/usr/bin/env python3
"""What the function compiler makes of a program, as `--dump=ir` and the counters show it."""

import json
import re
import unittest
from typing import NamedTuple

from test_cache import CacheTest, padded

CALL = r"\bCall[A-Z]\w+"
CALLEE_CHECK = r"IsLinked v\d+, <code"
BOUNDS_CHECK = r"Guard \(\S+ <u "
OPEN_POINT = r"CountDown .*; open @(\d+)"

SUM = """
function sum(callback, count) {
  let total = 0.5;
  for (let i = 0; i < count; i++) {
    total += callback(i);
    total += callback(i + 1);
  }
  return total;
}
function double(n) { return n * 2; }
function low(n) { return n & 1; }
function high(n) { return n >> 8; }
for (const callback of [double, low, high]) sum(callback, 3000);
"""


class Unit(NamedTuple):
    kind: str
    name: str
    offset: int
    callee: str | None
    ir: str

    def around_loop(self):
        """What comes before its first loop, and the rest."""
        return re.split(r"b\d+: loop", self.ir, maxsplit=1)


class CompilerTest(CacheTest):
    def setUp(self):
        super().setUp()
        result = self.run_retrace("--no-cache", "--stress=jit", "--stats=json", "-e", "for (let i = 0; i < 99; i++);")
        if "code_bytes" not in json.loads(result.stderr)["counters"]:
            self.skipTest("this build has no JIT")

    def units(self, source):
        """A unit that is dumped is compiled at once, so none of this depends on the background thread."""
        result = self.run_retrace("--no-cache", "--jit=function", "--eager", "--dump=ir", self.write("a.js", source))
        self.assertEqual(result.returncode, 0, result.stderr)
        pattern = r"^(function|continuation) at (.*?)@(\d+) \(.*\)(?: for (.*))?\n((?:(?:b\d+:|  ).*\n)+)"
        return [Unit(kind, name, int(offset), callee or None, ir)
                for kind, name, offset, callee, ir in re.findall(pattern, result.stderr, re.MULTILINE)]

    def ir_of_subject(self, source, arguments="i"):
        """Calls `subject` through a proxy, which keeps it from being inlined."""
        driver = f"const opaque = new Proxy(subject, {{}}); for (let i = 0; i < 1000; i++) opaque({arguments});"
        units = [unit for unit in self.units(f"{source}\n{driver}") if unit[:2] == ("function", "subject")]
        self.assertTrue(units)
        return units[-1].ir


class Optimizations(CompilerTest):
    def test_calls_are_inlined_and_leave_no_allocation(self):
        callees = """
        function times(a, b) { return a * b; }
        function ofArguments() { return arguments[0] * arguments[1]; }
        function ofRest(...rest) { return rest[0] * rest[1]; }
        function forwards() { return times.apply(this, arguments); }
        class Box { constructor(value) { this.value = value; } get triple() { return this.value * 3; } }
        const bound = times.bind(null, 3);
        """
        for call in ("new Box(n).triple", "times.call(null, n, 3)", "times.apply(null, [n, 3])",
                     "Reflect.apply(times, null, [n, 3])", "bound(n)", "ofArguments(n, 3)", "ofRest(n, 3)",
                     "forwards(n, 3)"):
            with self.subTest(call):
                ir = self.ir_of_subject(f"{callees} function subject(n) {{ return {call}; }}")
                self.assertIn("MulInt32", ir)
                self.assertNotRegex(ir, CALL)
                self.assertNotIn("Allocate", ir)

    def test_recursion_calls_compiled_code_directly(self):
        ir = self.ir_of_subject("function subject(n) { return n < 2 ? n : subject(n - 1) + subject(n - 2); }", "5")
        self.assertEqual(set(re.findall(CALL, ir)), {"CallCode"})

    def test_a_dense_switch_is_one_jump(self):
        cases = " ".join(f"case {n}: return {n * n};" for n in range(12))
        ir = self.ir_of_subject(f"function subject(n) {{ switch (n) {{ {cases} }} }}", "i % 12")
        self.assertRegex(ir, r"Switch v\d+( b\d+){12}\n")

    def test_only_what_escapes_is_allocated(self):
        for made, use in [("{ n }", "made.n"), ("[n, 1]", "made[0]"), ("() => n", "made()")]:
            with self.subTest(made):
                start = f"function subject(n) {{ const made = {made};"
                self.assertNotIn("Allocate", self.ir_of_subject(f"{start} return {use}; }}"))
                self.assertIn("Allocate", self.ir_of_subject(f"{start} return made; }}"))

    def test_a_bounds_check_goes_only_if_the_loop_implies_it(self):
        def walk(start, end):
            return self.ir_of_subject(f"""function subject(list, start, end) {{
              let bits = 0;
              for (let i = {start}; i < {end}; i++) bits ^= list[i];
              return bits;
            }}""", "new Int32Array(4), 0, 4")

        self.assertIn("LoadTyped ", walk("0", "list.length"))
        self.assertNotRegex(walk("0", "list.length"), BOUNDS_CHECK)
        self.assertRegex(walk("start", "list.length"), BOUNDS_CHECK)
        self.assertRegex(walk("0", "end"), BOUNDS_CHECK)

    def test_an_overflow_check_goes_only_if_the_range_allows(self):
        for body, addition in [("return (n & 255) + 1", "AddWrapping"), ("return (n + n) | 0", "AddWrapping"),
                               ("let i = 0; while (i < n) i++; return i", "AddWrapping"),
                               ("return n + 1", "AddInt32"), ("return (n & 0x7fffffff) + 1", "AddInt32"),
                               ("let i = 0; while (i <= n) i++; return i", "AddInt32")]:
            with self.subTest(body):
                ir = self.ir_of_subject(f"function subject(n) {{ {body}; }}", "3")
                self.assertEqual(set(re.findall("AddWrapping|AddInt32", ir)), {addition})


class Callbacks(CompilerTest):
    def open_points(self, source):
        """Those of the last generic unit of `sum`."""
        generic = [unit for unit in self.units(source) if unit.name == "sum" and unit.callee is None]
        return re.findall(OPEN_POINT, generic[-1].ir)

    def continuation(self):
        return next(unit for unit in self.units(SUM) if (unit.kind, unit.callee) == ("continuation", "high"))

    def test_a_dominated_call_has_no_point(self):
        self.assertEqual(len(self.open_points(SUM)), 1)
        branches = SUM.replace("total += callback(i);", "if (i & 1) total += callback(i); else")
        self.assertEqual(len(set(self.open_points(branches))), 2)

    def test_a_continuation_starts_at_the_call_and_not_at_the_loop_header(self):
        header = next(unit.offset for unit in self.units(SUM) if unit.name == "sum")
        continuation = self.continuation()
        self.assertEqual([str(continuation.offset)], self.open_points(SUM))
        self.assertGreater(continuation.offset, header)
        self.assertIn("AddDouble", continuation.around_loop()[0], "it finishes the iteration first")

    def test_an_invariant_callee_is_checked_once_and_inlined(self):
        entry, loop = self.continuation().around_loop()
        self.assertRegex(entry, CALLEE_CHECK)
        self.assertIn("Shift", loop)
        for absent in (CALLEE_CHECK, CALL, OPEN_POINT):
            self.assertNotRegex(loop, absent)

    def test_a_callee_that_can_change_is_checked_in_the_loop(self):
        source = SUM.replace("total += callback(i);", "callback = callbacks[i & 1];").replace(
            "sum(callback, count) {", "sum(callback, count) { const callbacks = [callback, callback];")
        variant = next(unit for unit in self.units(source) if unit.callee == "high")
        self.assertRegex(variant.around_loop()[1], CALLEE_CHECK)

    def test_compensation_code_unboxes_what_the_frame_holds(self):
        entry, loop = self.continuation().around_loop()
        self.assertRegex(entry, r"(?s)(v\d+) = LoadRegister .*(v\d+) = Guard \(HasType \1, number\).*UnboxNumber \2\n")
        self.assertIn("AddDouble", loop)
        self.assertNotRegex(loop, "Unbox|Box|HasType")


class CachedFunctions(CompilerTest):
    def test_a_cached_function_runs_from_its_first_call(self):
        self.write("a.js", padded("""
        function scale(n) { return n * 3; }
        const [, , count, last] = process.argv;
        const opaque = new Proxy(scale, {});
        Array.from(new Array(Number(count)).fill(1), opaque);
        console.log(scale(JSON.parse(last)));
        """))

        def run(count, last, expected):
            return self.counters(["--jit=function", "a.js", str(count), last], expected)

        self.assertEqual(run(0, "2", "6\n")["code_bytes"], 0, "one call does not compile it")
        self.assertGreaterEqual(run(5000, "2", "6\n")["units.optimized"], 1)
        once = run(0, "2", "6\n")
        self.assertEqual([once[name] for name in ("units.loaded", "units.rejected", "units.optimized", "units.baseline",
                                                  "deoptimizations")], [1, 0, 0, 0, 0])
        # Only machine code can take an exit.
        self.assertEqual(run(0, "0.5", "1.5\n")["deoptimizations"], 1)


if __name__ == "__main__":
    unittest.main()
