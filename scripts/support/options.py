"""The options common to the test runners."""

import argparse
import os
import shutil

from . import ROOT


def executable(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"{name} is not an executable; build it first")
    return os.path.abspath(path)


def add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="take only files whose path contains one of these")


def add_runner_options(parser: argparse.ArgumentParser, timeout: float) -> None:
    parser.add_argument("--engine", type=executable, default=str(ROOT / "build/dev/retrace"),
                        help="default: build/dev/retrace")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)), help="default: one per core")
    parser.add_argument("--timeout", type=float, default=timeout, metavar="SECONDS",
                        help="for one run; default: %(default)s")


def selected(name: str, filters: list[str]) -> bool:
    return not filters or any(part in name for part in filters)
