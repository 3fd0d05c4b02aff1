"""Turns median times into Markdown. A ratio is the other's time over ours, so above 1 is faster."""

from collections import Counter
from collections.abc import Sequence
from statistics import geometric_mean

from suites import LARGE_SUFFIX

# Milliseconds by program, then by engine. An engine that failed on a program has no entry.
Times = dict[str, dict[str, float]]


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for row in [header, rule, *rows]:
        cells = [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:]))]
        print("| " + " | ".join(cells) + " |")
    print(flush=True)


def milliseconds(time: float | None) -> str:
    return "FAIL" if time is None else f"{time:.{2 if time < 10 else 1 if time < 100 else 0}f}"


def ratios(times: Times, engine: str, others: Sequence[str]) -> dict[str, float]:
    """Compares an engine with the best of the others, which is chosen anew for each program."""
    found = {}
    for program, row in times.items():
        rivals = [row[other] for other in others if other in row]
        if rivals and engine in row:
            found[program] = min(rivals) / row[engine]
    return found


def mean(values: Sequence[float], programs: int) -> str:
    """A star marks a mean that leaves out a failure."""
    return milliseconds(geometric_mean(values)) + "*" * (len(values) < programs) if values else "FAIL"


def print_times(times: Times, ours: Sequence[str], peers: Sequence[str]) -> None:
    engines = [*ours, *peers]
    header = ["Program (ms)", *engines]
    rows = [[program, *(milliseconds(row.get(engine)) for engine in engines)] for program, row in times.items()]
    means = [mean([row[engine] for row in times.values() if engine in row], len(times)) for engine in engines]
    rows.append(["Geometric mean", *means])
    if peers:
        versus_best = ratios(times, ours[0], peers)
        header.append("best peer / ours")
        for program, cells in zip(times, rows):
            cells.append(f"{versus_best[program]:.2f}" if program in versus_best else "")
        rows[-1].append(mean(list(versus_best.values()), len(times)))
    print_table(header, rows)


def print_comparisons(times: Times, ours: Sequence[str], peers: Sequence[str]) -> None:
    rows = []
    for engine in ours:
        rivals = {"the best peer": list(peers)} | {peer: [peer] for peer in peers if peer == "qjs"}
        if engine == ours[0]:
            rivals |= {variant: [variant] for variant in ours[1:]}
        for label, others in rivals.items():
            if found := ratios(times, engine, others):
                worst = min(found, key=found.__getitem__)
                rows.append([f"{engine} against {label}", mean(list(found.values()), len(times)),
                             f"{found[worst]:.2f}", worst])
    if rows:
        print_table(["Speed", "Geometric mean", "Worst", "Worst program"], rows)


def print_growth(times: Times, engines: Sequence[str]) -> None:
    rows = []
    for program, small in times.items():
        if large := times.get(program + LARGE_SUFFIX):
            growth = [f"{large[name] / small[name]:.0f}x" if name in small and name in large else ""
                      for name in engines]
            rows.append([program, *growth])
    if rows:
        print_table(["Time for 100x the input", *engines], rows)


def print_reuse(counters: dict[str, Counter[str]]) -> None:
    """Traces and compiled functions count alike."""
    rows = []
    for program, counts in (counters | {"All": sum(counters.values(), Counter[str]())}).items():
        loaded, rejected, recompiled = (counts[f"units.{fate}"] + counts[f"traces.{fate}"]
                                        for fate in ("loaded", "rejected", "recompiled"))
        kept = f"{1 - (rejected + recompiled) / loaded:.1%}" if loaded else ""
        rows.append([program, str(loaded), str(rejected), str(recompiled), kept])
    print_table(["Program", "Loaded", "Rejected", "Recompiled", "Kept"], rows)


def print_report(times: Times, ours: Sequence[str], peers: Sequence[str]) -> None:
    print_times(times, ours, peers)
    print_comparisons(times, ours, peers)
    print_growth(times, [*ours, *peers])
