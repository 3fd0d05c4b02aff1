"""Runs one process and times it. A run may last a millisecond, which the subprocess module would distort."""

import os
import select
import signal
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    status: int | None  # The exit status, minus the number of a fatal signal, or None after a time-out.
    stdout: str
    stderr: str
    seconds: float

    def complaint(self) -> str:
        """Says in one line how the process ended."""
        if self.status is None:
            return f"timed out after {self.seconds:.0f} s"
        first_line = (self.stderr.strip() or self.stdout.strip()).partition("\n")[0][:300]
        if self.status < 0:
            return f"{signal.Signals(-self.status).name} {first_line}".strip()
        return first_line or f"exit status {self.status}"


def environment(**settings: str) -> dict[str, str]:
    """A small, fixed environment, so that results depend on neither time zone nor terminal.

    It has no HOME, so the engine has no cache unless it is given RETRACE_CACHE_DIR.
    """
    kept = {name: os.environ[name] for name in ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS") if name in os.environ}
    return kept | {"TZ": "UTC", "NO_COLOR": "1"} | settings


def run(command: Sequence[str], env: Mapping[str, str], timeout: float, stdin: str = os.devnull) -> Outcome:
    """Runs a command, whose first word is a path."""
    with open(os.memfd_create("stdout"), "rb") as stdout, open(os.memfd_create("stderr"), "rb") as stderr:
        redirections = [
            (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, stderr.fileno(), 2),
        ]
        start = time.perf_counter()
        pid = os.posix_spawn(command[0], list(command), env, file_actions=redirections)
        handle = os.pidfd_open(pid)
        finished = False
        try:
            finished = bool(select.select([handle], [], [], timeout)[0])
            seconds = time.perf_counter() - start
        finally:
            if not finished:
                os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            os.close(handle)
        stdout.seek(0)
        stderr.seek(0)
        texts = [stream.read().decode(errors="replace") for stream in (stdout, stderr)]
        return Outcome(status if finished else None, texts[0], texts[1], seconds)
