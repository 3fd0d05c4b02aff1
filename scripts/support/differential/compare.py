"""Runs programs in every mode, and compares what they print with what the interpreter does."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import process
from .writer import MODULE_NAME, Program

BATCH_RUNNER = Path(__file__).with_name("batch.js")


@dataclass(frozen=True)
class Mode:
    options: str
    inputs: str  # One letter for each run. They share a cache.

    def __str__(self) -> str:
        return f"{self.options}, inputs {' '.join(self.inputs)}"


NODE = "node"  # In place of a mode's options.


def modes_of(group: int) -> list[Mode]:
    """Every group meets each compiler and each stress mode. How they are paired, and run again, goes round."""
    long, short = ("ab", "cd") if group // 2 % 2 == 0 else ("ba", "dc")
    compilers = ["--jit=all", "--jit=function", "--jit=trace"]
    stressed = [Mode(f"{compilers[(group + index) % 3]} --stress={stress}",
                     short if index == group // 3 % 3 else short[0])
                for index, stress in enumerate(["jit", "deopt", "gc"])]
    # Without --eager, only a later run or a very long one compiles the functions.
    defaults = [Mode("--jit=all", long + long[0]), Mode("--jit=all", long), Mode("--jit=all --eager", long),
                Mode("--jit=all --baseline-first", long), Mode("--jit=all --no-specialize", long)]
    default = Mode("--jit=all", "eb") if group % 20 == 1 else defaults[group % 5]
    singles = [Mode(compiler, long if index == group // 4 % 2 else long[0])
               for index, compiler in enumerate(["--jit=function --eager", "--jit=trace"])]
    return [default, *singles, Mode("--jit=baseline --stress=jit", short), *stressed]


@dataclass(frozen=True)
class Difference:
    index: int  # Of the program.
    mode: Mode  # With the inputs as far as the run that differed.
    status: int | None
    problem: str


@dataclass(frozen=True)
class Engines:
    retrace: str
    node: str | None
    timeout: float


class Comparison:
    """Of some scripts that share each process, or of one program that is the main file of its own."""

    def __init__(self, programs: Sequence[Program], engines: Engines, folder: Path) -> None:
        self.engines = engines
        self.folder = folder
        self.is_module = programs[0].is_module
        self.files = [folder / (MODULE_NAME if self.is_module else f"{index}.js") for index in range(len(programs))]
        for file, program in zip(self.files, programs):
            file.write_text(program.source)
        self.expected: dict[str, tuple[process.Outcome, list[str]]] = {}
        self.counters: dict[Mode, dict[str, int]] = {}  # Of a program that runs alone.

    def run(self, mode: Mode, **settings: str) -> tuple[process.Outcome, list[str]]:
        """Makes the mode's last run. Gives the output of each program too."""
        is_node = mode.options == NODE
        is_alone = self.is_module or (len(self.files) == 1 and not is_node)
        command = [str(self.engines.node)] if is_node else [self.engines.retrace, *mode.options.split()]
        if not is_alone:
            command += [str(BATCH_RUNNER), mode.inputs[-1], *map(str, self.files)]
        else:
            own = [] if is_node else ["--stats=json", "--module" if self.is_module else "--script"]
            command += [*own, str(self.files[0]), mode.inputs[-1]]
        outcome = process.run(command, process.environment(**settings), self.engines.timeout)
        if is_alone:
            if outcome.status == 0 and not is_node:
                self.counters[mode] = json.loads(outcome.stderr.splitlines()[-1])["counters"]
            return outcome, [outcome.stdout]
        outputs = [""] * len(self.files)
        for line in outcome.stdout.splitlines(keepends=True):
            index, _, text = line.partition(" ")
            outputs[int(index)] += text
        return outcome, outputs

    def differences(self, mode: Mode) -> Iterator[Difference]:
        """Those of the first run that has any."""
        with tempfile.TemporaryDirectory(dir=self.folder) as cache:
            for count, which in enumerate(mode.inputs, 1):
                ran = Mode("--jit=off", which)
                if which not in self.expected:
                    self.expected[which] = self.run(ran)
                outcome, actual = _, expected = self.expected[which]
                if outcome.status == 0 and all(expected):
                    ran = Mode(mode.options, mode.inputs[:count])
                    outcome, actual = self.run(ran, RETRACE_CACHE_DIR=cache)
                if mode.options == NODE:
                    actual, expected = ([text.partition("|")[0] for text in texts] for texts in (actual, expected))
                wrong = [index for index, text in enumerate(actual) if not text or text != expected[index]]
                if outcome.status != 0:
                    # The programs after the one that ended the process have not run.
                    silent = [index for index in wrong if not actual[index]]
                    for index in silent[:1] or range(len(actual)):
                        yield Difference(index, ran, outcome.status, replace(outcome, stdout="").complaint())
                    return
                for index in wrong:
                    yield Difference(index, ran, 0, "wrong output")
                if wrong:
                    return
