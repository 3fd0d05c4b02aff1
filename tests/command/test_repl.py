#!/usr/bin/env python3
"""The REPL, through a pseudo-terminal and through pipes. RETRACE names the binary, as in test_command.py."""

import fcntl
import os
import pty
import re
import select
import subprocess
import termios
import unittest

from test_command import RETRACE, CommandTest

CTRL_A, CTRL_C, CTRL_D, UP, LEFT, BACKSPACE = "\x01", "\x03", "\x04", "\x1b[A", "\x1b[D", "\x7f"


class Terminal:
    def __init__(self, folder, **variables):
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (24, 100))
        environment = os.environ | {"HOME": str(folder), "TERM": "xterm", "NO_COLOR": "1"} | variables
        self.process = subprocess.Popen([RETRACE], stdin=slave, stdout=slave, stderr=slave, cwd=folder, env=environment,
                                        start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(slave)
        self.unread = b""

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, text):
        """Gives what was shown up to the end of the text, without escape sequences."""
        while True:
            self.unread = re.sub(rb"\x1b\[[\d;]*[A-Za-z]|\r", b"", self.unread)
            before, found, self.unread = self.unread.partition(text.encode())
            if found:
                return (before + found).decode()
            self.unread = before
            if not select.select([self.master], [], [], 60)[0]:
                raise AssertionError(f"waited for {text!r} after {self.unread!r}")
            self.unread += os.read(self.master, 4096)

    def enter(self, keys, result):
        self.type(keys + "\r")
        return self.expect(f"\n{result}\n> ")


class OnTerminal(CommandTest):
    def start(self, **variables):
        terminal = Terminal(self.folder, **variables)
        self.addCleanup(terminal.close)
        terminal.expect("\n> ")
        return terminal

    def assert_exits(self, terminal, keys, status=0):
        terminal.type(keys)
        self.assertEqual(terminal.process.wait(60), status)

    def test_line_editing(self):
        terminal = self.start()
        terminal.enter(f"+ 39{BACKSPACE}{LEFT}2{CTRL_A}100 ", "123")
        terminal.enter(f"'é😀'{LEFT}{BACKSPACE}!", "'é!'")
        self.assert_exits(terminal, CTRL_D)

    def test_several_lines(self):
        terminal = self.start()
        terminal.type("function twice(n) {\r")
        terminal.expect("\n| ")
        terminal.enter("return n * 2 }", "undefined")
        terminal.type("twice(\r")
        terminal.expect("\n| ")
        terminal.type(CTRL_C)
        terminal.expect("> ")
        terminal.enter("twice(21)", "42")
        terminal.type(".editor\r")
        terminal.expect("cancel)\n")
        terminal.type(f"[1]\r.length{CTRL_D}")
        terminal.expect("\n1\n> ")
        self.assert_exits(terminal, "process.exit(3)\r", 3)

    def test_history_outlives_sessions_that_overlap(self):
        first, second = self.start(), self.start()
        first.enter("1 + 1", "2")
        second.enter("2 + 2", "4")
        first.enter(f"{UP}0", "11")
        third = self.start()
        third.enter(UP * 2, "4")
        history = self.folder / ".retrace_history"
        self.assertEqual(history.read_text(), "1 + 1\n2 + 2\n1 + 10\n2 + 2\n")
        self.assertEqual(history.stat().st_mode & 0o777, 0o600)

    def test_history_can_be_off_or_unwritable(self):
        self.start(RETRACE_HISTORY="").enter("1", "1")
        self.assertFalse((self.folder / ".retrace_history").exists())
        terminal = self.start(RETRACE_HISTORY=str(self.folder / "missing/history"))
        terminal.expect("History will not be saved: ENOENT")
        terminal.enter("1", "1")

    def test_completion(self):
        self.write("neighbour.js", "module.exports = 'found'")
        terminal = self.start()
        terminal.enter("var calls = 0", "undefined")
        terminal.enter("const settings = { depth: { limit: 7, light: 8 }, get trap() { calls++ } }", "undefined")
        for keys, completed in (("sett", "ings"), (".dep", "th"), (".lim", "it")):
            terminal.type(keys + "\t")
            terminal.expect(completed)
        terminal.enter("", "7")
        terminal.type("settings.depth.li\t")
        terminal.expect("settings.depth.li")
        terminal.type("\t")
        self.assertIn("settings.depth.light", terminal.expect("settings.depth.limit"))
        terminal.enter("ght", "8")
        terminal.type("require('./neigh\t")
        terminal.expect("bour.js")
        terminal.enter("')", "'found'")
        terminal.type("settings.trap.\t")
        terminal.expect("trap.")
        terminal.enter(BACKSPACE * 14 + "calls", "0")

    def test_interrupts(self):
        terminal = self.start()
        for endless in ("for (;;);", "await new Promise(() => {})"):
            terminal.type(f"console.log('be' + 'gun'); {endless}\r")
            terminal.expect("begun\n")
            if "await" in endless:
                while termios.tcgetattr(terminal.master)[3] & termios.ICANON:
                    select.select([], [], [], 0.01)
            terminal.type(CTRL_C)
            terminal.expect("Script execution was interrupted")
            terminal.expect("\n> ")
        terminal.enter("await 5", "5")
        terminal.type(CTRL_C)
        terminal.expect("To exit")
        self.assert_exits(terminal, CTRL_C)

    def test_an_interrupt_as_the_terminal_changes_mode(self):
        for is_raw in ("false", "true"):
            terminal = self.start()
            terminal.enter("var setRawMode = process.stdin.setRawMode, turn = 0", "undefined")
            # The first call ends this input. The second and the third are at the edges of the next.
            terminal.enter("void (process.stdin.setRawMode = function (isRaw) { "
                           f"if ([2, 3].includes(++turn) && isRaw === {is_raw}) process.kill(process.pid, 'SIGINT'); "
                           "return setRawMode.call(this, isRaw) })", "undefined")
            terminal.type("await new Promise(() => {})\r")
            terminal.expect("Script execution was interrupted")
            terminal.expect("\n> ")
            terminal.enter("6 * 7", "42")
            self.assert_exits(terminal, CTRL_D)

    def test_an_interrupt_within_a_write_leaves_output_working(self):
        terminal = self.start()
        # The stream counts its bytes after they have gone out, and before the write has ended.
        terminal.type("Object.defineProperty(process.stdout, 'bytesWritten', { configurable: true, set() { "
                      "Object.defineProperty(this, 'bytesWritten', { value: 0, writable: true }); "
                      "fs.writeSync(1, 'be' + 'gun\\n'); for (;;); } }); console.log()\r")
        terminal.expect("begun\n")
        terminal.type(CTRL_C)
        terminal.expect("Script execution was interrupted")
        terminal.expect("\n> ")
        terminal.enter("process.stdout.writableLength", "0")

    def test_late_failures_do_not_end_the_session(self):
        terminal = self.start()
        terminal.type("void setTimeout(() => { throw new RangeError('la' + 'te') })\r")
        terminal.expect("Uncaught RangeError: late")
        terminal.type("void Promise.reject(new TypeError('lo' + 'st'))\r")
        terminal.expect("Uncaught TypeError: lost")
        terminal.enter("_error.message", "'lost'")


class OnPipes(CommandTest):
    def assert_session(self, text, expected, *arguments):
        result = self.run_retrace("-i", *arguments, stdin=text)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(result.stdout.split("\n", 2)[2], expected)

    def test_await_keeps_declarations_and_order(self):
        self.assert_session(
            "const { a } = await new Promise((r) => setTimeout(r, 5, { a: 1 }));"
            "if (a) { var b = 2 } function f() {}\r\n"
            "[a, b, f]\r\na = 2\r\nfor await (const x of [3]) x\r\nawait Promise.reject(null)\r\nPromise.resolve(4)",
            "> undefined\n> [ 1, 2, [Function: f] ]\n> Uncaught TypeError: Assignment to constant variable.\n> 3\n"
            "> Uncaught null\n> Promise { 4 }\n> ")

    def test_modules_and_files(self):
        self.write("é x.mjs", "export default 1")
        self.write("part.js", "\ufeffconst loaded = [\r\n2]\r\n")
        self.assert_session("(await import('./é x.mjs')).default + first\n.load part.js\n.save copy.js\n.exit\n3\n",
                            "> 11\n> undefined\n> Session saved to: copy.js\n> ", "-e", "var first = 10")
        self.assertIn("const loaded", (self.folder / "copy.js").read_text())

    def test_failures_show_only_the_users_frames(self):
        self.assert_session("function f() { (() => { throw new Error('x') })() }\nf()\n1 +* 2\n",
                            "> undefined\n> Uncaught Error: x\n    at REPL1:1:31\n    at f (REPL1:1:48)\n"
                            "> Uncaught SyntaxError: Unexpected token '*'\n> ")


if __name__ == "__main__":
    unittest.main()
