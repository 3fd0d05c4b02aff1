"""The project's own #include lines."""

import functools
import re
from pathlib import Path

from . import ROOT

CPP_SUFFIXES = (".cpp", ".h", ".inc")


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    """Resolves each quoted include as the compiler does. One that is not in the tree is left out."""
    found = []
    for name in re.findall(r'^\s*#\s*include\s*(?:"|<(?=retrace/))([^">]+)', file.read_text(), re.MULTILINE):
        candidates = [folder / name for folder in (file.parent, ROOT / "src", ROOT / "tests", ROOT / "include")]
        found += [path.resolve() for path in candidates if path.exists()][:1]
    return found


def all_includes(file: Path) -> set[Path]:
    """The file, and everything of the project that it includes, directly or not."""
    seen = {file}
    pending = [file]
    while pending:
        fresh = set(direct_includes(pending.pop())) - seen
        seen |= fresh
        pending += fresh
    return seen
