#!/usr/bin/env python3
"""The code cache as a user meets it: what it spares a later run, and that a bad one costs only time."""

import itertools
import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest
from collections import Counter
from pathlib import Path

from test_command import RETRACE, CommandTest

NOBODY = 65534
RUNS_TO_SETTLE = 4
needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")

# Has a hot loop, a hot pattern, a direct eval, and functions that only the argument "more" calls.
PROGRAM = """
const step = 3;
function add(a, b) { return a + b; }
function sum(n) { let total = 0; for (let i = 0; i < n; i++) total = add(total, i % step); return total; }
function words(text) { let n = 0; for (let i = 0; i < 300; i++) n += text.match(/[a-z]+\\d/g).length; return n; }
function outer(base) {
  let calls = 0;
  class Late { #offset = base; static twice = (x) => 2 * x; get value() { return Late.twice(this.#offset) + step; } }
  return { early: () => eval("base + step"), late() { calls++; return () => new Late().value + calls; } };
}
const made = outer(10);
console.log(sum(100000), words("ab1 cd2 ef gh3 ".repeat(20)), made.early());
if (process.argv[2] === "more") console.log(made.late()());
"""
OUTPUT = "99999 18000 13\n"
MORE_OUTPUT = OUTPUT + "24\n"


def padded(text, size=600):
    """Long enough to be worth a pack."""
    return f"{text}\n//".ljust(size, "-")


class CacheTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.program = self.write("program.js", PROGRAM)

    def counters(self, arguments, expected, status=0, **options):
        position = arguments[0] == "warm"
        result = self.run_retrace(*arguments[:position], "--stats=json", *arguments[position:], **options)
        self.assertEqual((result.returncode, result.stdout), (status, expected), result.stderr)
        return Counter(json.loads(result.stderr.splitlines()[-1])["counters"])

    def settle(self, arguments=None, expected=OUTPUT, **options):
        for _ in range(RUNS_TO_SETTLE):
            self.assert_prints(arguments or [self.program], expected, **options)

    def packs(self):
        """Less those of the built-in library, whose stand-in for a text ends in a byte that no UTF-8 has."""
        return [path for path in sorted(self.cache.glob("*.retrace-pack")) if not path.read_bytes().endswith(b"\xff")]

    def only_pack(self):
        (pack,) = self.packs()
        return pack

    def snapshot(self):
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in self.cache.iterdir()}

    def assert_recovers(self, reason):
        """The next run ignores the program's pack, silently, and leaves a good one."""
        bad = {pack: pack.read_bytes() for pack in self.packs()}
        self.assert_prints([self.program], OUTPUT)
        for pack, contents in bad.items():
            pack.write_bytes(contents)
        counters = self.counters([self.program], OUTPUT)
        self.assertEqual((counters[f"cache.rejected.{reason}"], counters["functions.loaded"]), (1, 0))
        self.assertGreater(self.counters([self.program], OUTPUT)["functions.loaded"], 0)

    def as_nobody(self):
        """Options that run a copy of the command as another user."""
        self.folder.chmod(0o755)
        return {"executable": shutil.copy(RETRACE, self.folder), "user": NOBODY, "group": NOBODY, "extra_groups": []}

    def in_tmpfs(self, options, script):
        """Runs a shell script with a private tmpfs as the cache. $0 is the command."""
        self.cache.mkdir(exist_ok=True)
        mount = f'mount -t tmpfs -o mode=700,{options} tmpfs "$RETRACE_CACHE_DIR"'
        unshare = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"]
        if subprocess.run([*unshare, mount], capture_output=True).returncode != 0:
            self.skipTest("this system allows no private mounts")
        return subprocess.run([*unshare, f"{mount}; {script}", RETRACE], cwd=self.folder, capture_output=True,
                              text=True)


class WarmRuns(CacheTest):
    def test_a_settled_run_parses_only_its_small_eval_and_writes_nothing(self):
        cold = self.counters([self.program], OUTPUT)
        self.assertEqual((cold["functions.loaded"], cold["cache.packs.saved"]), (0, 1))
        self.settle()
        before = self.snapshot()
        warm = self.counters([self.program], OUTPUT)
        self.assertEqual(warm["functions.parsed"], 1)
        self.assertGreaterEqual(warm["functions.loaded"], cold["functions.parsed"] - 1)
        self.assertEqual((warm["regexp.loaded"], warm["regexp.native"]), (cold["regexp.native"], 0))
        self.assertEqual(self.snapshot(), before)

    def test_a_function_first_called_later_is_compiled_alone_and_added(self):
        cold = self.counters(["--no-cache", self.program, "more"], MORE_OUTPUT)["functions.parsed"]
        first = self.counters([self.program], OUTPUT)["functions.parsed"]
        self.assertEqual(self.counters([self.program, "more"], MORE_OUTPUT)["functions.parsed"], cold - first + 1)
        self.assert_prints([self.program], OUTPUT)
        self.assertEqual(self.counters([self.program, "more"], MORE_OUTPUT)["functions.parsed"], 1)

    def test_a_saved_pattern_is_native_from_its_first_search(self):
        self.write("a.js", padded("for (let i = 0; i < process.argv[2]; i++) /^(a|b)+c/.test('ababab');"))
        if self.counters(["a.js", "5000"], "")["regexp.native"] == 0:
            self.skipTest("this build has no JIT")
        self.assertEqual(self.counters(["--no-cache", "a.js", "1"], "")["regexp.native"], 0)
        self.assertEqual(self.counters(["a.js", "1"], "")["regexp.loaded"], 1)

    def test_a_pattern_keeps_apart_its_flags_and_widths(self):
        self.write("a.js", padded("""const [, , flags, subject] = process.argv;
                                     console.log(new RegExp("a+b", flags).test(subject.repeat(9999)));"""))
        for flags, subject, expected in [("", "AAB_", "false"), ("i", "AAB_", "true"), ("i", "€AAB", "true")] * 2:
            self.assert_prints(["a.js", flags, subject], expected + "\n")

    def test_editing_one_module_keeps_the_others_and_moving_keeps_all(self):
        self.write("app/main.mjs", padded("import two, * as all from './lib.mjs'; console.log(two(), all.name);"))
        library = "export default function () { return %d; }\nexport const name = 'lib';"
        self.write("app/lib.mjs", padded(library % 2))
        self.settle(["app/main.mjs"], "2 lib\n")
        self.write("app/lib.mjs", padded(library % 3))
        counters = self.counters(["app/main.mjs"], "3 lib\n")
        self.assertEqual((counters["cache.packs.loaded"], counters["cache.packs.saved"]), (1, 1))
        (self.folder / "app").rename(self.folder / "elsewhere é")
        counters = self.counters(["elsewhere é/main.mjs"], "3 lib\n")
        self.assertEqual((counters["functions.parsed"], counters["cache.packs.saved"]), (0, 0))

    def test_code_that_inlines_an_edited_module_is_replaced(self):
        self.write("main.mjs", padded("import { step } from './lib.mjs'; let sum = 0;"
                                      "for (let i = 0; i < 50000; i++) sum += step(); console.log(sum);"))
        for amount in (2, 3):
            self.write("lib.mjs", padded(f"export function step() {{ return {amount}; }}"))
            self.settle(["main.mjs"], f"{amount * 50000}\n")
            counters = self.counters(["main.mjs"], f"{amount * 50000}\n")
            self.assertEqual((counters["traces"], counters["exits"], counters["links.refused"]), (0, 0, 0))

    def test_a_constant_that_differs_in_each_run_is_soon_left_unfolded(self):
        self.write("a.js", padded("const scale = +process.argv[2]; globalThis.scaled = x => x * scale; let sum = 0;"
                                  "for (let i = 0; i < 50000; i++) sum += scaled(i & 1); console.log(sum);"))
        runs = [self.counters(["a.js", str(scale)], f"{scale * 25000}\n") for scale in range(2, 8)]
        self.assertEqual((runs[-1]["traces"], runs[-1]["exits"], runs[-1]["cache.packs.saved"]), (0, 0, 0))

    def test_a_file_that_is_a_module_by_its_syntax_alone(self):
        self.write("a.js", padded("import * as self from './a.js'; export const x = 1; console.log(self.x);"))
        self.assert_prints(["a.js"], "1\n")
        # What is left is the attempt to read it as CommonJS, which ends at its first word.
        self.assertEqual(self.counters(["a.js"], "1\n")["functions.parsed"], 1)

    def test_errors_name_the_same_place(self):
        self.write("a.js", padded("const config = {};\nfunction start() { config.load(); }\nstart();"))
        cold = self.assert_fails(["a.js"], 1, "config.load is not a function", "a.js:2:27")
        self.assertEqual(self.run_retrace("a.js").stderr, cold.stderr)

    def test_the_kind_of_source_and_the_options_have_their_own_packs(self):
        self.write("a.js", padded("console.log(this === undefined, this === globalThis);"))
        runs = [([], "false false\n"), (["--script"], "false true\n"), (["--module"], "true false\n"),
                (["--jit=off"], "false false\n"), (["--stress=jit"], "false false\n")]
        for flags, expected in runs * 2:
            self.assert_prints([*flags, "a.js"], expected)
        self.assertEqual(len(self.packs()), len(runs))

    def test_large_generated_code_is_kept_with_the_scopes_that_it_sees(self):
        self.write("a.js", padded("""
            const text = "(() => x)()".padEnd(5000);
            function first() { let x = 1, y = 2; return eval(text); }
            function second() { let y = 3, x = 4; return eval(text); }
            globalThis.x = 5;
            const parts = [first, second, () => (0, eval)(text), new Function("return " + text)];
            console.log(...(process.argv[2] ? parts.reverse() : parts).map((part) => part()));"""))
        self.assert_prints(["a.js"], "1 4 5 5\n")
        self.assertEqual(len(self.packs()), 5)
        self.assertEqual(self.counters(["a.js", "reversed"], "5 5 4 1\n")["functions.parsed"], 0)

    def test_endless_new_code_floods_neither_memory_nor_the_cache(self):
        self.write("a.js", """
            for (let i = 0; i < 3000; i++) {
              eval(`for (let k = 0; k < 700; k++); ${i}`);
              new Function(`return "${String(i).padEnd(20000)}"`)();
              new Function("for (let k = 0; k < 700; k++);".padEnd(20000))();
            }""")
        self.assert_prints(["--max-heap=16M", "a.js"], "")
        self.assertLess(len(self.packs()), 100)

    def test_kept_code_does_not_exhaust_a_small_heap(self):
        self.write("a.js", "for (let i = 0; i < 100; i++) eval(`'${String(i).padEnd(200000)}'`);")
        self.settle(["--max-heap=4M", "a.js"], "")

    def test_every_kind_of_exit_saves(self):
        for ending, flags, status in [("process.exit(7)", [], 7), ("throw 1", [], 1), ("Promise.reject(1)", [], 1),
                                      ("for (;;);", ["--timeout=50ms"], 1),
                                      ("for (let a = [];;) a.push({});", ["--max-heap=8M"], 1)]:
            with self.subTest(ending):
                self.write("a.js", padded(ending))
                self.assertEqual(self.counters([*flags, "a.js"], "", status)["cache.packs.saved"], 1)
                self.assertEqual(self.counters([*flags, "a.js"], "", status)["functions.parsed"], 0)

    def test_programs_that_break_what_the_cache_learnt(self):
        programs = sorted((Path(__file__).resolve().parent / "warm").glob("*.js"))
        self.assertTrue(programs)
        modes = [], ["--stress=jit"], ["--jit=function", "--stress=jit"], ["--jit=function", "--stress=deopt"]
        for program, flags in itertools.product(programs, modes):
            for order in itertools.product("ab", repeat=RUNS_TO_SETTLE if not flags else 2):
                shutil.rmtree(self.cache, ignore_errors=True)
                with self.subTest(program=program.name, flags=flags, order=order):
                    for mode in order:
                        self.assert_prints([*flags, program, mode], program.with_suffix(f".{mode}.out").read_text())


class ManyModules(CacheTest):
    COUNT = 30

    def setUp(self):
        super().setUp()
        for index in range(self.COUNT):
            self.write_module(index, 1)
        self.write("main.js", padded(f"""let sum = 0;
            for (let i = 0; i < (process.argv[3] ?? {self.COUNT}); i++) sum += require(`./${{i}}`)[process.argv[2]]();
            console.log(sum);"""))
        self.assert_prints(["main.js", "first"], "30\n")
        self.bundle = max(self.packs(), key=lambda path: path.stat().st_size)

    def write_module(self, index, value):
        self.write(f"{index}.js", padded(f"exports.first = () => {value}; exports.second = () => {index};"))

    def assert_warm(self, arguments, expected):
        self.assertEqual(self.counters(["main.js", *arguments], expected)["functions.parsed"], 0)

    def test_they_share_a_file_that_keeps_what_a_run_did_not_use(self):
        self.assertEqual(len(self.packs()), 2)
        self.assert_prints(["main.js", "second", "3"], "3\n")
        self.assert_warm(["second", "3"], "3\n")
        self.assert_warm(["first"], "30\n")
        self.assertEqual(len(self.packs()), 2)
        self.assertIn(" 0 unusable", self.run_retrace("cache", "verify").stdout)

    def test_a_few_edits_leave_it_alone_and_many_replace_their_packs(self):
        before = self.bundle.read_bytes()
        self.write_module(0, 2)
        self.write("main.js", (self.folder / "main.js").read_text() + "-")
        self.assertEqual(self.counters(["main.js", "first"], "31\n")["cache.packs.loaded"], self.COUNT - 1)
        self.assertEqual(self.bundle.read_bytes(), before)
        for index in range(1, 11):
            self.write_module(index, 3)
        self.assert_prints(["main.js", "first"], "51\n")
        self.assert_warm(["first"], "51\n")
        self.assertEqual(self.bundle.stat().st_size, len(before))

    def test_damage_anywhere_is_repaired(self):
        whole = self.bundle.read_bytes()
        flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:]
                   for at in [0, 8, 15, 16, *range(24, len(whole), len(whole) // 40)]]
        for index, contents in enumerate([b"", whole[:100], whole[:-1], *flipped]):
            with self.subTest(index):
                self.bundle.write_bytes(contents)
                self.settle(["main.js", "first"], "30\n")
                self.assert_warm(["first"], "30\n")

    def test_a_portable_cache_does_not_depend_on_their_path(self):
        self.assert_prints(["warm", "--portable", "main.js", "first"], "30\n")
        (self.folder / "moved").mkdir()
        for path in self.folder.glob("*.js"):
            path.rename(self.folder / "moved" / path.name)
        self.assertEqual(self.counters(["moved/main.js", "first"], "30\n")["functions.parsed"], 0)


class BadCaches(CacheTest):
    def test_an_edit_that_keeps_the_length_and_the_time(self):
        self.settle()
        status = (self.folder / self.program).stat()
        self.write(self.program, PROGRAM.replace("outer(10)", "outer(20)"))
        os.utime(self.folder / self.program, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.assert_prints([self.program], OUTPUT.replace("13", "23"))

    def test_an_edit_in_the_middle_of_a_huge_source(self):
        for digit in "121":
            self.settle([self.write("a.js", f"{' ' * 400000}console.log({digit}){' ' * 400000}")], digit + "\n")

    def test_a_pack_of_another_source_under_this_name(self):
        self.assert_prints([self.write("b.js", PROGRAM.replace("outer(10)", "outer(20)"))], OUTPUT.replace("13", "23"))
        self.replace_pack_with(self.only_pack())
        self.assert_recovers("other_source")

    def replace_pack_with(self, other):
        """As if the hashes that name the two packs were equal."""
        contents = other.read_bytes()
        other.unlink()
        self.assert_prints([self.program], OUTPUT)
        self.only_pack().write_bytes(contents)

    def test_a_pack_of_another_build(self):
        binary = bytearray(Path(RETRACE).read_bytes())
        binary[binary.index(struct.pack("<III4s", 4, 20, 3, b"GNU")) + 16] ^= 1  # The note of the build's id.
        other = self.folder / self.write("other-build", bytes(binary))
        other.chmod(0o700)
        self.settle(executable=other)
        self.assertIn("0 sound, 1 of other builds", self.run_retrace("cache", "verify").stdout)
        self.replace_pack_with(self.only_pack())
        self.assert_recovers("other_build")

    def test_a_pack_of_another_cpu(self):
        if self.counters(["--no-cache", self.program], OUTPUT)["trees"] == 0:
            self.skipTest("this build has no JIT")
        self.settle(env=os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-SSE4_1"})
        self.replace_pack_with(self.only_pack())
        self.assert_recovers("other_cpu")

    def test_a_pack_of_other_options(self):
        self.settle(["--no-specialize", self.program])
        self.replace_pack_with(self.only_pack())
        self.assert_recovers("other_options")

    def test_a_truncated_or_empty_pack(self):
        self.settle()
        whole = self.only_pack().read_bytes()
        for size in (0, 7, 100, len(whole) // 2, len(whole) - 1, len(whole) + 1):
            with self.subTest(size):
                self.only_pack().write_bytes(whole[:size].ljust(size))
                self.assert_recovers("damaged")

    def test_a_flipped_bit_anywhere(self):
        self.settle()
        pack = self.only_pack()
        whole = pack.read_bytes()
        reasons = Counter()
        for offset in [*range(0, 96, 4), *range(96, len(whole), len(whole) // 150)]:
            with self.subTest(offset):
                pack.write_bytes(whole[:offset] + bytes([whole[offset] ^ 1 << offset % 8]) + whole[offset + 1:])
                reasons += self.counters([self.program, "more"], MORE_OUTPUT)
                self.assert_prints([self.program, "more"], MORE_OUTPUT)
                self.assert_prints(["cache", "verify"], "1 sound, 0 of other builds, 0 unusable\n")
                self.assertEqual(self.counters([self.program, "more"], MORE_OUTPUT)["functions.parsed"], 1)
        for reason in ("damaged", "damaged_record", "other_source"):
            self.assertGreater(reasons[f"cache.rejected.{reason}"], 0)

    def test_something_else_in_the_place_of_a_pack(self):
        self.settle()
        pack = self.only_pack()
        precious = self.folder / self.write("precious", "text")
        for make in (os.mkfifo, lambda path: path.symlink_to(precious), Path.mkdir):
            for path in (pack, self.cache / "usage.retrace-ledger"):
                path.unlink(missing_ok=True)
                make(path)
                self.assert_prints([self.program], OUTPUT)
        self.assertEqual(precious.read_text(), "text")

    def test_a_large_pack_that_changes_under_a_running_process(self):
        functions = "".join(f"function f{i}() {{ return '{'x' * 300}'.length + {i}; }}\n" for i in range(1500))
        calls = " + ".join(f"f{i}()" for i in range(1500))
        # The program waits in its first write, which is more than a pipe holds.
        self.write("a.js", f"{functions} console.log('.'.repeat(1 << 20)); console.log({calls});")
        expected = f"{'.' * (1 << 20)}\n{sum(range(300, 1800))}\n"
        for change in (lambda pack: os.truncate(pack, 0), lambda pack: pack.write_bytes(os.urandom(1 << 21))):
            self.settle(["a.js"], expected)
            with subprocess.Popen([RETRACE, "--stats=json", "a.js"], cwd=self.folder, bufsize=0, stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE) as process:
                first = process.stdout.read(1)
                change(self.only_pack())
                rest, stats = process.communicate()
            self.assertEqual((process.returncode, (first + rest).decode()), (0, expected))
            self.assertEqual(json.loads(stats)["counters"]["cache.rejected.damaged_record"], 1)

    def test_a_kill_during_a_write(self):
        self.write("a.js", f"console.log('{'x' * (24 << 20)}'.length);")
        for _ in range(20):
            with subprocess.Popen([RETRACE, "a.js"], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
                while process.poll() is None and not any(self.cache.glob("*.retrace-temp")):
                    pass
                process.send_signal(signal.SIGKILL)
            if strays := list(self.cache.glob("*.retrace-temp")):
                break
            shutil.rmtree(self.cache)
        self.assertTrue(strays)
        self.settle(["a.js"], f"{24 << 20}\n")
        self.assertIn("temporaries  1\n", self.run_retrace("cache", "info").stdout)
        self.assert_prints(["cache", "clear"], "")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_sixteen_processes_share_the_directory(self):
        for _ in range(RUNS_TO_SETTLE):
            runs = [("more", MORE_OUTPUT), ("less", OUTPUT)] * 8
            processes = [subprocess.Popen([RETRACE, self.program, argument], cwd=self.folder, text=True,
                                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) for argument, _ in runs]
            for process, (_, expected) in zip(processes, runs):
                self.assertEqual((process.communicate(), process.returncode), ((expected, ""), 0))
        self.assert_prints(["cache", "verify"], "1 sound, 0 of other builds, 0 unusable\n")
        self.assertEqual(list(self.cache.glob("*.retrace-temp")), [])

    def test_a_full_disk(self):
        self.write("a.js", padded(PROGRAM, 100000))
        result = self.in_tmpfs("size=64k", '"$0" a.js; "$0" a.js; ls "$RETRACE_CACHE_DIR"; '
                                           '"$0" warm a.js 2>&1 || echo $?')
        complaint = f"retrace: cannot write the cache in '{self.cache}': No space left on device\n"
        self.assertEqual((result.stderr, result.stdout), ("", f"{OUTPUT * 3}{complaint}1\n"))

    def test_a_limit_on_the_size_of_files(self):
        self.assert_prints([self.program], OUTPUT,
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(self.packs(), [])

    def test_a_noexec_and_then_read_only_mount(self):
        result = self.in_tmpfs("noexec", '"$0" program.js; mount -o remount,ro,bind "$RETRACE_CACHE_DIR"; '
                                         '"$0" program.js more; "$0" --stats=json program.js')
        self.assertEqual((result.returncode, result.stdout), (0, OUTPUT + MORE_OUTPUT + OUTPUT), result.stderr)
        counters = json.loads(result.stderr)["counters"]
        self.assertEqual((counters["functions.parsed"], counters.get("regexp.native")), (1, None))

    def test_a_read_only_directory(self):
        options = self.as_nobody() if os.geteuid() == 0 else {}
        self.cache.mkdir(0o500)
        os.chown(self.cache, options.get("user", -1), -1)
        self.settle(**options)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_a_directory_that_cannot_be_made(self):
        for directory in (self.folder / self.program / "cache", self.folder / ("x" * 5000)):
            self.settle(env={"RETRACE_CACHE_DIR": str(directory)})

    def test_no_home(self):
        self.settle(env={})
        self.settle(env={"HOME": "", "XDG_CACHE_HOME": "relative"})
        self.assertEqual(list(self.folder.iterdir()), [self.folder / self.program])
        self.assertIn("no cache directory", self.run_retrace("cache", "info", env={}).stderr)


class Directory(CacheTest):
    def test_where_it_is_and_that_it_is_private(self):
        settings = {}
        for name, below in [("HOME", ".cache/retrace"), ("XDG_CACHE_HOME", "retrace"), ("RETRACE_CACHE_DIR", "")]:
            base = self.folder / name / "missing"
            settings[name] = str(base)
            self.assert_prints([self.program], OUTPUT, env=settings, umask=0)
            self.assertEqual(len(list((base / below).glob("*.retrace-pack"))), 1)
            for path in (base, *base.rglob("*")):
                self.assertEqual(path.stat().st_mode & 0o777, 0o700 if path.is_dir() else 0o600)

    def test_no_cache_neither_reads_nor_writes(self):
        self.assert_prints(["--no-cache", self.program], OUTPUT)
        self.assertFalse(self.cache.exists())
        self.settle()
        self.assertEqual(self.counters(["--no-cache", self.program], OUTPUT)["cache.packs.loaded"], 0)

    def assert_ignored(self):
        counters = self.counters([self.program], OUTPUT)
        self.assertEqual((counters["cache.rejected.untrusted"], counters["cache.packs.loaded"]), (1, 0))

    def test_what_others_can_write_is_ignored(self):
        for mode in (0o620, 0o602):
            self.settle()
            self.only_pack().chmod(mode)
            self.assertIn("another user can write", self.assert_fails(["cache", "verify"], 1).stdout)
            self.assert_ignored()
        self.settle()
        before = self.snapshot()
        for mode in (0o770, 0o1777):
            self.cache.chmod(mode)
            self.assert_ignored()
            self.assert_fails(["warm", self.program], 1, "another user can write to it")
        self.assertEqual(self.snapshot(), before)

    @needs_root
    def test_what_another_user_owns_is_ignored(self):
        for owned in (self.only_pack, lambda: self.cache):
            self.settle()
            os.chown(owned(), NOBODY, NOBODY)
            self.assert_ignored()

    @needs_root
    def test_root_leaves_another_users_home_alone(self):
        home = self.folder / "home"
        home.mkdir()
        os.chown(home, NOBODY, NOBODY)
        self.assert_prints([self.program], OUTPUT, env={"HOME": str(home)})
        self.assertEqual(list(home.iterdir()), [])

    def test_bytes_and_files_are_capped_and_other_files_stay(self):
        self.cache.mkdir(0o700)
        others = [self.cache / name for name in ("notes.txt", "a.retrace-pack", "0" * 32, "0" * 32 + ".retrace-pack~")]
        leftovers = [self.cache / ("1" * 32 + suffix) for suffix in (".retrace-pack", ".retrace-temp")]
        for path in others + leftovers:
            path.write_bytes(bytes(50000))
            os.utime(path, (time.time() - 60,) * 2)
        os.environ["RETRACE_CACHE_LIMIT"] = "512K"
        for index, size in enumerate([600] * 50 + [100000] * 10 + [1000000]):
            self.assert_prints([self.write("a.js", padded(f"console.log({index})", size))], f"{index}\n")
            ours = [path.stat().st_size for path in self.cache.iterdir() if path not in others]
            self.assertLessEqual(sum(ours), 512 << 10)
            self.assertLessEqual(len(ours), 32)
        self.assertFalse(any(path.exists() for path in leftovers))
        self.write("a.js", padded("console.log(59)", 100000))
        self.assertEqual(self.counters(["a.js"], "59\n")["cache.packs.loaded"], 1)
        self.assert_prints(["cache", "clear"], "")
        self.assertEqual(sorted(self.cache.iterdir()), sorted(others))


class Commands(CacheTest):
    def test_info_verify_and_clear(self):
        self.assert_prints(["cache", "clear"], "")
        self.assertIn("packs        0\n", self.run_retrace("cache", "info").stdout)
        self.assertFalse(self.cache.exists())
        self.settle()
        pack = self.only_pack()
        self.assert_prints(["cache", "info"], f"directory    {self.cache}\npacks        1\ntemporaries  0\n"
                           f"bytes        {pack.stat().st_size}\nlimit        536870912 bytes, 32768 files\n")
        pack.write_bytes(pack.read_bytes()[:-1] + b"?")
        self.assertIn(f"{pack.name}: damaged\n", self.assert_fails(["cache", "verify"], 1).stdout)

    def test_bad_usage(self):
        self.assert_fails(["cache"], 2, "info, clear and verify")
        self.assert_fails(["cache", "info", "more"], 2, "info, clear and verify")
        self.assert_fails(["warm"], 2, "no program")
        self.assert_fails(["--portable", self.program], 2, "--portable")
        self.assert_fails(["warm", "--no-cache", self.program], 2, "--no-cache")
        os.environ["RETRACE_CACHE_LIMIT"] = "much"
        self.assert_fails([self.program], 2, "RETRACE_CACHE_LIMIT")

    def test_warm_keeps_even_a_small_file_and_the_status(self):
        self.write("a.js", "process.exitCode = Number(process.argv[2]);")
        self.assert_fails(["warm", "a.js", "3"], 3)
        self.assertEqual(self.counters(["a.js", "0"], "")["functions.parsed"], 0)

    def test_one_warming_run_leaves_nothing_to_compile(self):
        self.write("a.js", padded("for (var i = 0, sum = 0; i < 150; i++) sum += i; console.log(sum);"))
        self.counters(["warm", "a.js"], "11175\n")
        counters = self.counters(["a.js"], "11175\n")
        self.assertEqual((counters["traces"], counters["functions.parsed"], counters["cache.packs.saved"]), (0, 0, 0))

    def test_portable_opens_up_a_cache_that_was_private(self):
        self.settle()
        self.assert_prints(["warm", "--portable", self.program], OUTPUT, umask=0o077)
        self.assert_prints([self.program, "more"], MORE_OUTPUT)
        self.assertEqual([path.stat().st_mode & 0o777 for path in (self.cache, self.only_pack())], [0o755, 0o644])

    @needs_root
    def test_a_portable_cache_serves_another_user_moved_and_read_only(self):
        self.assert_prints(["warm", "--portable", self.program], OUTPUT, umask=0o077)
        self.cache = self.cache.rename(self.folder / "shipped")
        self.cache.chmod(0o555)
        os.environ["RETRACE_CACHE_DIR"] = str(self.cache)
        moved = self.write("moved/main.js", PROGRAM)
        before = self.snapshot()
        counters = self.counters([moved], OUTPUT, **self.as_nobody())
        self.assertEqual((counters["functions.parsed"], counters["regexp.native"]), (1, 0))
        self.assert_prints([moved, "more"], MORE_OUTPUT, **self.as_nobody())
        self.assertEqual(self.snapshot(), before)


if __name__ == "__main__":
    unittest.main()
