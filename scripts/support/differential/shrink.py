"""Makes a program smaller for as long as it keeps failing. It knows only lines, indentation and brackets."""

import re
import time
from collections.abc import Callable, Iterator

Edits = Callable[[str, int], Iterator[str]]  # The smaller texts that an edit at one offset gives.


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def statement_edits(source: str, offset: int) -> Iterator[str]:
    """Deletes the statement that starts here, or leaves only one of its blocks."""
    if offset > 0 and source[offset - 1] != "\n":
        return
    lines = source[offset:].splitlines(keepends=True)
    if lines[0].lstrip().startswith("}"):
        return
    edges = [0]  # The lines that open or close its blocks.
    for index in range(1, len(lines)):
        if not lines[edges[-1]].endswith("{\n"):
            break
        if indentation(lines[index]) <= indentation(lines[0]):
            edges.append(index)
    before, after = source[:offset], "".join(lines[edges[-1] + 1:])
    yield before + after
    for start, end in zip(edges, edges[1:]):
        yield before + "".join(line.removeprefix("  ") for line in lines[start + 1:end]) + after


def end_of_operand(source: str, offset: int) -> int:
    """Passes over names, dots and whole brackets."""
    depth = 0
    for index in range(offset, len(source)):
        character = source[index]
        if depth == 0 and not (character.isalnum() or character in "([._"):
            return index
        depth += (character in "([{") - (character in ")]}")
    return len(source)


OPERAND_START = re.compile(r"(?<![\w.)\]\"])[\w(\[]")
DECLARATOR = re.compile(r", \w+ = [\w.()-]+(?=[,;])| [-+*|^&] [\w.]+")


def expression_edits(source: str, offset: int) -> Iterator[str]:
    """Replaces the operand that starts here by a constant, or by an operand inside it."""
    if match := DECLARATOR.match(source, offset):
        yield source[:offset] + source[match.end():]
    if not OPERAND_START.match(source, offset):
        return
    end = end_of_operand(source, offset)
    if not re.search(r"[(\[]", source[offset:end]) or source.startswith((" {", " =>"), end):
        return
    inner = (source[start.start():end_of_operand(source, start.start())]
             for start in OPERAND_START.finditer(source, offset + 1, end))
    for replacement in dict.fromkeys(["0", "1", *inner]):
        yield source[:offset] + replacement + source[end:]


def shrink(source: str, still_fails: Callable[[str], bool], seconds: float) -> str:
    deadline = time.monotonic() + seconds

    def sweep(text: str, edits: Edits) -> str:
        # From the end, so that uses go before their declarations.
        for offset in reversed(range(len(text))):
            if offset < len(text) and time.monotonic() < deadline:
                text = next(filter(still_fails, edits(text, offset)), text)
        return text

    while True:
        smaller = sweep(source, statement_edits)
        if smaller == source:
            smaller = sweep(source, expression_edits)
        if smaller == source:
            return source
        source = smaller
