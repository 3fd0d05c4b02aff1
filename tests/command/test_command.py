#!/usr/bin/env python3
"""The command as a user meets it. RETRACE names the binary; by default it is build/dev/retrace."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

RETRACE = os.path.abspath(os.environ.get("RETRACE") or Path(__file__).parents[2] / "build/dev/retrace")


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.cache = self.folder / "code cache"
        environment = mock.patch.dict(os.environ, RETRACE_CACHE_DIR=str(self.cache))
        environment.start()
        self.addCleanup(environment.stop)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def run_retrace(self, *arguments, stdin="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run([RETRACE, *arguments], input=stdin, cwd=self.folder, encoding="utf-8", timeout=120,
                              **options)

    def assert_prints(self, arguments, expected, **options):
        result = self.run_retrace(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr, result.stdout), (0, "", expected))

    def assert_fails(self, arguments, status, *parts):
        result = self.run_retrace(*arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        for part in parts:
            self.assertIn(part, result.stderr)
        return result


class Usage(CommandTest):
    def test_help_and_version(self):
        self.assertIn("Usage: retrace", self.run_retrace("--help").stdout)
        self.assertRegex(self.run_retrace("--version").stdout, r"^retrace \d+\.\d+\.\d+\n$")

    def test_bad_usage_names_the_option(self):
        for arguments in (["--bogus"], ["-Z"], ["--jit=fast"], ["--stress=x"], ["--dump=ir,"], ["--stats=xml"],
                          ["--max-heap=1"], ["--max-heap=12Q"], ["--max-heap=99999G"], ["--timeout=0"],
                          ["--timeout=nan"], ["--script", "--module"], ["-e", "1", "-e", "2"]):
            with self.subTest(arguments):
                self.assert_fails([*arguments, "a.js"], 2, arguments[0].partition("=")[0], "--help")
        self.assert_fails(["-e"], 2, "-e needs a value")

    def test_ways_to_give_a_program(self):
        self.assert_prints(["-e", "console.log(1 + 1)"], "2\n")
        self.assert_prints(["-p", "'text'"], "text\n")
        self.assert_prints(["-p", "({ a: [1] })"], "{ a: [ 1 ] }\n")
        self.assert_prints(["-"], "3\n", stdin="console.log(3)" + " " * 200000)
        self.assert_prints([], "4\n", stdin="console.log(4)")
        self.assert_prints([self.write("empty.js", "")], "")

    def test_arguments_after_the_file_belong_to_the_program(self):
        self.write("a.js", "console.log(JSON.stringify(process.argv))")
        result = self.run_retrace("./a.js", "--help", "", "é b")
        self.assertEqual(json.loads(result.stdout),
                         [os.path.realpath(RETRACE), str(self.folder / "a.js"), "--help", "", "é b"])
        self.assert_prints(["-p", "process.argv.slice(1).join()", "x", "y"], "x,y\n")

    def test_includes_run_first_and_in_order(self):
        self.write("a.js", "var a = 1")
        self.write("b.js", "let b = a + 1")
        self.assert_prints(["-I", "a.js", "-I", "b.js", "-p", "b"], "2\n")

    def test_test262_globals_are_opt_in(self):
        self.assert_prints(["-p", "typeof print + typeof $262"], "undefinedundefined\n")
        self.assert_prints(["--test262", "-e", "print($262.createRealm().evalScript('Array') === Array)"], "false\n")

    def test_statistics(self):
        report = json.loads(self.run_retrace("--stats=json", "-e", "process.exit(0)").stderr)
        self.assertEqual(set(report), {"time_ms", "counters"})
        self.assertEqual(set(report["time_ms"]), {"parsing", "interpreting", "recording", "profiling",
                                                  "compiling_traces", "compiling_baseline", "compiling_functions",
                                                  "compiling_regexps", "native", "collecting", "loading", "binding",
                                                  "saving"})
        self.assert_fails(["--stats", "-e", "throw 1"], 1, "Uncaught 1", "interpreting")

    def test_bytecode_dump(self):
        self.assertIn("Return", self.run_retrace("--dump=bytecode", "-e", "1").stderr)


class Files(CommandTest):
    def test_unreadable_files(self):
        self.assert_fails(["missing.js"], 1, "cannot read 'missing.js': No such file")
        self.assert_fails(["-I", "missing.js", "-e", "1"], 1, "cannot read 'missing.js'")
        self.assert_fails(["."], 1, "Is a directory")

    def test_a_huge_file_is_refused(self):
        with open(self.folder / "huge.js", "wb") as file:
            file.truncate(1 << 30)
        self.assert_fails(["huge.js"], 1, "File too large")

    def test_byte_order_mark_shebang_and_line_endings(self):
        for ending in ("\n", "\r\n", "\r"):
            for name in ("a.js", "a.mjs"):
                self.write(name, "\ufeff#!/usr/bin/env retrace\nconsole.log(`é\nb`.length)\nnull.x\n"
                           .replace("\n", ending))
                result = self.assert_fails([name], 1, f"{name}:4:", "4 | null.x\n")
                self.assertEqual(result.stdout, "3\n")

    def test_other_encodings_are_named(self):
        self.write("latin.js", "\nconsole.log('é')".encode("latin-1"))
        self.assert_fails(["latin.js"], 0, "latin.js:2: this is not UTF-8")
        self.write("wide.js", "console.log(1)".encode("utf-16"))
        self.assert_fails(["wide.js"], 1, "wide.js:1: this is not UTF-8")

    def test_spaces_and_accents_in_paths(self):
        self.write("mon dossier/été 100%.mjs", "export const url = import.meta.url")
        self.write("mon dossier/à b.mjs", "import { url } from './été 100%25.mjs';"
                                          "console.log(url, (await import(url)).url === url)")
        self.assert_prints(["mon dossier/à b.mjs"], f"{(self.folder / 'mon dossier/été 100%.mjs').as_uri()} true\n")


class Formats(CommandTest):
    KIND = "var v; console.log(this === undefined ? 'module' : 'v' in globalThis ? 'script' : 'commonjs')"

    def test_flags_extension_package_and_syntax_decide(self):
        self.write("m/package.json", '\ufeff{ "type": "module" }')
        for arguments, kind in ((["a.js"], "commonjs"), (["a.mjs"], "module"), (["--script", "a.mjs"], "script"),
                                (["--module", "a.js"], "module"), (["m/deep/a.js"], "module"),
                                (["m/a.cjs"], "commonjs"), (["m/node_modules/a.js"], "commonjs")):
            with self.subTest(arguments):
                self.write(arguments[-1], self.KIND)
                self.assert_prints(arguments, kind + "\n")
        self.assert_prints([self.write("b.js", self.KIND + "; export {}")], "module\n")
        self.assert_prints([self.write("c.js", self.KIND + "; await 1")], "module\n")
        self.assert_prints(["-e", self.KIND], "script\n")
        self.assert_prints(["-e", self.KIND + "; export {}"], "module\n")

    def test_a_syntax_error_is_judged_in_the_format_that_gets_further(self):
        self.assert_fails([self.write("a.js", "export {};\nlet let")], 1, "SyntaxError", "a.js:2:")
        self.assert_fails([self.write("b.js", "with ({}) {}\nlet let")], 1, "SyntaxError", "b.js:2:")

    def test_a_broken_package_file_is_named(self):
        self.write("package.json", "{")
        self.assert_fails([self.write("a.js", "")], 1, "Invalid package config", "package.json")

    def test_commonjs_wrapper(self):
        self.write("a.js", "console.log(__filename, __dirname, this === exports, require.main === module); return")
        self.assert_prints(["a.js"], f"{self.folder}/a.js {self.folder} true true\n")

    def test_imports_run_in_order_whatever_their_format(self):
        self.write("first.js", "console.log('first'); export default 1")
        self.write("second.js", "console.log('second'); module.exports = 2")
        self.write("data.json", "[3]")
        self.write("a.mjs", "import a from './first.js'; import b from './second.js';"
                            "import c from './data.json' with { type: 'json' }; console.log(a, b, c)")
        self.assert_prints(["a.mjs"], "first\nsecond\n1 2 [ 3 ]\n")

    def test_bad_imports(self):
        self.write("data.json", "{")
        for source, message in (("import './none.js'", "none.js' imported from"),
                                ("import 'lodash'", "Cannot find package 'lodash'"),
                                ("import './'", "Directory import"),
                                ("import './a.mjs%00.txt'", "Cannot find module"),
                                ("import './data.json'", "type: json"),
                                ("import './data.json' with { type: 'json' }", "data.json: "),
                                ("import { nothing } from './a.mjs'", "nothing")):
            with self.subTest(source):
                self.assert_fails([self.write("a.mjs", source)], 1, message, "a.mjs:1:")
        self.assert_fails([self.write("a.mjs", "\nawait import('./none.js')")], 1, "Cannot find module", "a.mjs:2:7")


class DropIn(CommandTest):
    def test_scripts_reach_it_through_a_link_named_node(self):
        (self.folder / "bin").mkdir()
        (self.folder / "bin/node").symlink_to(RETRACE)
        self.write("cache", "#!/usr/bin/env node\nconsole.log(process.versions.retrace !== undefined, process.argv[2])")
        (self.folder / "cache").chmod(0o755)
        result = subprocess.run("./cache a && node cache b && node -v", shell=True, cwd=self.folder, text=True,
                                capture_output=True, env=os.environ | {"PATH": f"{self.folder}/bin:/usr/bin:/bin"})
        self.assertRegex(result.stdout, r"^true a\ntrue b\nv26\.\d+\.\d+\n$")

    def test_preloads_run_in_order(self):
        self.write("a b.js", "console.log('first', module.isPreloading)")
        self.write("node_modules/second/index.js", "require.extensions['.ts'] = require.extensions['.json']")
        self.write("third.mjs", "await new Promise((go) => setTimeout(go, 1)); console.log('third')")
        self.write("main.js", "console.log(require('./data'), process.execArgv.join(' '))")
        self.write("data.ts", "[1]")
        environment = os.environ | {"NODE_OPTIONS": ' --max-old-space-size=4096  -r "./a b.js" --no-warnings'}
        self.assert_prints(["--import", "./third.mjs", "-r", "second", "main"],
                           "first true\nthird\n[ 1 ] --import ./third.mjs -r second\n", env=environment)

    def test_bad_options_in_the_environment(self):
        for options in ("-e 1", "--bogus", '-r "a', "--inspect"):
            with self.subTest(options), mock.patch.dict(os.environ, NODE_OPTIONS=options):
                self.assert_fails(["-e", "1"], 2, "NODE_OPTIONS")

    def test_forms_of_print_and_check(self):
        for arguments in (["-pe", "-1"], ["-p", "-e", "-1"], ["-p", "-1"], ["--print=-1"], ["-p", "-path.sep.length"]):
            self.assert_prints(arguments, "-1\n")
        self.assert_prints(["-p"], "2\n", stdin="1 + 1")
        self.assert_prints(["--input-type=module", "-e", "console.log(typeof require, this)"], "undefined undefined\n")
        self.assert_prints(["-c", self.write("a.js", "import 'absent'; throw 1")], "")
        self.assert_fails(["-c", self.write("b.js", "let let")], 1, "SyntaxError")

    def test_what_is_missing_is_refused_by_name(self):
        for name, what in (("a.ts", "TypeScript"), ("a.node", "native addons"), ("a.wasm", "WebAssembly")):
            self.write(name, "")
            for arguments in ([name], ["-e", f"require('./{name}')"], ["-e", f"import('./{name}')"]):
                with self.subTest(arguments):
                    self.assert_fails(arguments, 1, f"Retrace does not support {what}", name)
        self.assert_fails(["-e", "new WebAssembly.Module()"], 1, "Retrace does not support WebAssembly")
        self.assert_fails(["--watch", "a.js"], 2, "--watch is not supported")

    def test_warnings(self):
        source = "process.emitWarning('old', 'DeprecationWarning', 'DEP1')"
        self.assert_fails(["-e", source], 0, ") [DEP1] DeprecationWarning: old\n")
        for option in ("--no-warnings", "--no-deprecation", "--disable-warning=DEP1"):
            self.assert_prints([option, "-e", source], "")
        self.assert_fails(["--unhandled-rejections=warn", "-e", "Promise.reject(new Error('lost'))"], 0, "lost")


class Errors(CommandTest):
    def test_a_failed_write_leaves_nothing_of_the_old_file(self):
        for write in ("writeFileSync", "promises.writeFile"):
            name = self.write("data", "o" * 200)
            result = self.run_retrace("--no-cache", "-e", f"require('fs').{write}('data', 'n'.repeat(150))",
                                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
            self.assertNotEqual(result.returncode, 0)
            self.assertEqual((self.folder / name).read_text(), "n" * 100)

    def test_only_hashes_need_nettle(self):
        self.write("libnettle.so.8", "")
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)):
            self.assert_prints(["-p", "require('crypto').randomBytes(3).length"], "3\n")
            for use in ("createHash('md5')", "createHmac('md5', 'k')", "hash('md5', '')",
                        "pbkdf2Sync('p', 's', 1, 1, 'md5')", "timingSafeEqual(Buffer.of(1), Buffer.of(1))"):
                self.assert_fails(["-e", f"require('crypto').{use}"], 1, "needs the Nettle library", "libnettle.so.8")

    def test_uncaught_error(self):
        self.write("a.js", "const config = {};\nfunction main() {\n\t/* é */ config.load();\n}\nmain();\n")
        lines = self.assert_fails(["a.js"], 1).stderr.splitlines()
        self.assertEqual(lines, ["TypeError: config.load is not a function",
                                 f"  --> {self.folder}/a.js:3:17",
                                 "     3 | \t/* é */ config.load();",
                                 "       | \t               ^",
                                 f"    at main ({self.folder}/a.js:3:17)",
                                 f"    at {self.folder}/a.js:5:1"])

    def test_syntax_error_runs_nothing(self):
        result = self.assert_fails([self.write("a.js", "console.log(1);\nlet x = ;\n")], 1, "a.js:2:9", "let x = ;")
        self.assertTrue(result.stderr.startswith("SyntaxError: "))
        self.assertEqual(result.stdout, "")

    def test_a_long_line_is_cut_around_the_caret(self):
        result = self.assert_fails([self.write("a.js", "'é';" * 9999 + "@" + "'é';" * 9999)], 1, "a.js:1:39997")
        source, caret = result.stderr.splitlines()[2:4]
        self.assertLess(len(source), 200)
        self.assertEqual(source.index("@"), caret.index("^"))

    def test_the_caret_allows_for_wide_and_invisible_characters(self):
        result = self.assert_fails([self.write("a.js", "'日本e\u0301'\u200b")], 1, "token U+200B", "a.js:1:7")
        self.assertEqual(result.stderr.splitlines()[3], "       | " + " " * 7 + "^")

    def test_any_value_can_be_thrown(self):
        self.assert_fails(["-e", "throw { code: 7 }"], 1, "Uncaught { code: 7 }", "[eval]:1:")
        self.assert_fails(["-e", "Error.prepareStackTrace = () => { throw 1 }; null.x"], 1, "TypeError")
        self.assert_fails(["-e", "throw new Error('top', { cause: new RangeError('root') })"], 1, "RangeError: root")

    def test_rejections(self):
        self.assert_fails(["-e", "Promise.reject(new Error('lost'))"], 1, "Error: lost")
        self.assert_prints(["-e", "const p = Promise.reject(1); Promise.resolve().then(() => p.catch(() => {}))"], "")
        self.assert_fails(["--module", "-e", "await 1; throw new Error('late')"], 1, "Error: late")
        self.assert_fails(["--module", "-e", "await new Promise(() => {})"], 13, "top-level await")

    def test_runaway_recursion_with_any_stack_size(self):
        for size in (256 << 10, 8 << 20):
            self.assert_prints(["-e", "try { (function f() { f() })() } catch (e) { console.log(e.name) }"],
                               "RangeError\n",
                               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (size, size)))


class Exits(CommandTest):
    def test_exit_skips_handlers_and_jobs(self):
        result = self.assert_fails(["-e", "Promise.resolve().then(() => console.log('job')); console.log('before');"
                                          "try { process.exit(3) } finally { console.log('finally') }"], 3)
        self.assertEqual((result.stdout, result.stderr), ("before\n", ""))

    def test_exit_codes(self):
        self.assert_fails(["-e", "process.exitCode = 4"], 4)
        self.assert_fails(["-e", "process.exitCode = '5'; process.exit()"], 5)
        self.assert_fails(["--module", "-e", "await 1; process.exit(6)"], 6)
        self.assert_fails(["--module", "-e", "process.exit(7)"], 7)
        self.assert_fails(["-e", "new Promise(() => process.exit(8))"], 8)
        self.assert_fails(["-e", "process.exit(1.5)"], 1, "must be an integer")

    def test_listeners_that_fail(self):
        self.assert_fails(["-e", "process.on('uncaughtException', () => null.second); null.first"], 7, "second")
        self.assert_fails(["-e", "process.on('exit', () => null.x)"], 1, "TypeError")
        self.assert_fails(["-e", "process.on('exit', () => process.exitCode = 5); null.x"], 5, "TypeError")

    def test_no_output_is_lost_on_a_slow_pipe(self):
        for ending in ("process.exit(0)", "null.x"):
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            source = f"process.stdout.write('x'.repeat(1e6)); {ending}"
            with subprocess.Popen([RETRACE, "-e", source], stdout=writer, stderr=subprocess.DEVNULL):
                os.close(writer)
                with open(reader, "rb") as pipe:
                    self.assertEqual(len(pipe.read()), 10 ** 6)

    def test_timeout(self):
        for source in ("for (;;) try { for (;;); } catch {}", "(function f() { Promise.resolve().then(f) })()",
                       "setTimeout(() => {}, 1e6)",
                       "/(a*)*\\1b/.test('a'.repeat(99))", "Error.prepareStackTrace = () => { for (;;); }; null.x"):
            with self.subTest(source):
                self.assert_fails(["--timeout", "50ms", "-e", source], 1, "--timeout")
        self.assert_prints(["--timeout", "1h", "-p", "1"], "1\n")

    def test_heap_limit(self):
        self.assert_fails(["--max-heap", "8M", "-e", "for (let list; ; ) list = { list }"], 1, "out of memory", "8M")
        self.assert_prints(["--max-heap", "8M", "-p", "for (var i = 0, a; i < 1e6; i++) a = [i]; a[0]"], "999999\n")

    def test_the_two_streams_stay_in_order(self):
        result = self.run_retrace("-e", "console.log(1); console.error(2); console.log(3)", stderr=subprocess.STDOUT)
        self.assertEqual(result.stdout, "1\n2\n3\n")

    def test_a_closed_pipe_ends_quietly(self):
        for signal_is_fatal, status in ((True, -signal.SIGPIPE), (False, 128 + signal.SIGPIPE)):
            reader, writer = os.pipe()
            os.close(reader)
            result = self.run_retrace("-e", "for (;;) console.log(1)", stdout=writer, restore_signals=signal_is_fatal)
            os.close(writer)
            self.assertEqual((result.returncode, result.stderr), (status, ""))

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            result = self.run_retrace("-p", "1", stdout=full)
        self.assertEqual(result.returncode, 1)
        self.assertIn("No space left", result.stderr)


if __name__ == "__main__":
    unittest.main()
