"""The programs of each suite. The outside suites are read from a folder and never copied into the project."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts"))
from support.tools import Job, digest, read_jobs  # noqa: E402

BENCH = Path(__file__).resolve().parent
LARGE_SUFFIX = " x100"


@dataclass(frozen=True)
class Program:
    name: str
    source: bytes
    classic: bool = True  # A global script, not a CommonJS module.
    output: str | None = None  # What it must print, or a job's digest of that; otherwise, what most of the peers print.
    probe: bytes = b""  # For a program that neither checks nor prints its result: prints it, in an untimed run.
    job: Job | None = None  # In place of a source: an installed tool, which runs in `folder`.
    folder: Path = Path()


def join(folder: Path, *names: str) -> bytes:
    return b"".join((folder / f"{name}.js").read_bytes() + b"\n" for name in names)


def empty(_: Path) -> Iterator[Program]:
    yield Program("empty", b"", classic=False, output="")


def sunspider(outside: Path) -> Iterator[Program]:
    for name in (outside / "sunspider/LIST").read_text().split():
        yield Program(name, join(outside / "sunspider", name), output="")


# Where each Kraken program leaves its result, by the start of its name.
KRAKEN_RESULTS = {
    "ai-astar": "path.map(function (node) { return node.x + node.y / 128; })",
    "audio-beat-detection": "fft.spectrum",
    "audio-dft": "dft.spectrum",
    "audio-fft": "fft.spectrum",
    "audio-oscillator": "sine.signal",
    "imaging": "squidImageData",
    "json": "JSON.stringify(x).split('').map(function (unit) { return unit.charCodeAt(0); })",
    "stanford": "Object.values(sjcl.test.all).flatMap(function (test) { return [test.passes, test.failures]; })",
}
# Eight digits leave room for the last bits of Math.sin and the like, in which engines may differ.
CHECKSUM = """
(function (values) {
  for (var sum = 0, i = 0; i < values.length; i++) sum += Math.abs(values[i] || 0) * (i %% 251 + 1);
  printResult(values.length + " " + sum.toPrecision(8));
})(%s);
"""


def kraken(outside: Path) -> Iterator[Program]:
    for name in (outside / "kraken/LIST").read_text().split():
        result = next(result for start, result in KRAKEN_RESULTS.items() if name.startswith(start))
        yield Program(name, join(outside / "kraken", f"{name}-data", name) + b";", probe=(CHECKSUM % result).encode())


OCTANE_FILES = {
    name: [name] for name in "box2d code-load crypto deltablue earley-boyer mandreel navier-stokes pdfjs raytrace"
                             " regexp richards splay".split()
} | {
    "gbemu": ["gbemu-part1", "gbemu-part2"],
    "typescript": ["typescript", "typescript-input", "typescript-compiler"],
    "zlib": ["zlib", "zlib-data"],
}
ZLIB_GLOBALS = b"globalThis.print = globalThis.read = function () {};\n"
OCTANE_DRIVER = """
BenchmarkSuite.ResetRNG();
BenchmarkSuite.suites[0].benchmarks.forEach(function (benchmark) {
  benchmark.Setup();
  for (var i = 0; i < %s; i++) benchmark.run();
  benchmark.TearDown();
});
"""


def octane(outside: Path, runs: str) -> Iterator[Program]:
    for name, files in sorted(OCTANE_FILES.items()):
        source = join(outside / "octane", "base", *files) + (OCTANE_DRIVER % runs).encode()
        yield Program(name, (ZLIB_GLOBALS if name == "zlib" else b"") + source, output="")


def callbacks(_: Path) -> Iterator[Program]:
    for path in sorted((BENCH / "callbacks").glob("*.js")):
        yield Program(path.stem, path.read_bytes(), classic=False, output=path.with_suffix(".out").read_text())


def by_hand(outside: Path) -> Iterator[Program]:
    """Each program of `callbacks`, and then its twin that has a copy of the routine for each callback."""
    for program in callbacks(outside):
        yield program
        yield replace(program, name=f"{program.name} by hand", source=join(outside / "by-hand", program.name))


def builtins(_: Path) -> Iterator[Program]:
    for path in sorted((BENCH / "builtins").glob("*.js")):
        for suffix, scale in (("", 1), (LARGE_SUFFIX, 100)):
            yield Program(path.stem + suffix, b"const SCALE = %d;\n" % scale + path.read_bytes(), classic=False)


def cliffs(_: Path) -> Iterator[Program]:
    for path in sorted((BENCH / "cliffs").glob("*.js")):
        yield Program(path.stem, path.read_bytes(), classic=False)


def tools(outside: Path) -> Iterator[Program]:
    for job in read_jobs(outside / "tools"):
        yield Program(job.name, b"", output=job.sha256, job=job, folder=outside / "tools")


def tsc_version(outside: Path) -> Iterator[Program]:
    version = json.loads((outside / "tools/node_modules/typescript/package.json").read_text())["version"]
    yield Program("tsc --version", b"", output=digest(f"Version {version}\n"), folder=outside / "tools",
                  job=Job("tsc", ["node_modules/typescript/bin/tsc", "--version"]))


SUITES: dict[str, Callable[[Path], Iterator[Program]]] = {
    "empty": empty,
    "sunspider": sunspider,
    "kraken": kraken,
    "octane-once": lambda outside: octane(outside, "1"),
    "octane-long": lambda outside: octane(outside, "benchmark.deterministicIterations"),
    "callbacks": callbacks,
    "by-hand": by_hand,
    "builtins": builtins,
    "cliffs": cliffs,
    "tools": tools,
    "tsc-version": tsc_version,
}
