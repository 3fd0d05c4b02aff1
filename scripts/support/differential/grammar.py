r"""Reads the rules that programs are made from, which are in the `.rules` files beside this one.

    [num arrays typed]      The rules below are for `$num`, in programs that have all of these features.
    3 $arr[$index]          A weight and a template. An indented line continues it.
    1LF return $num;        Letters say where the rule may be used: see `Where`.

In a template:

    $num        Is replaced by one of its rules.
    $num1       The same, with one text for every `$num1` of this template.
    @n, @n2     A new name. Its letter is its kind: see KINDS.
    $Num        Is like `$num`, and may use this template's new names.
    `a b c`     One of these words. In a word, `\ ` is a space.

A block is written `{ a; }` and an object literal `{a: 1}`: the spaces tell where lines break.
"""

import re
from dataclasses import dataclass
from pathlib import Path

# What a variable holds. Kinds keep programs from throwing at every step, and their strings from growing without end.
# `k` is a number that is never assigned, and other letters make names that only their own template uses.
KINDS = {"n": "num", "k": "num", "o": "obj", "a": "arr", "t": "typed", "s": "str", "f": "fn", "u": "any"}


class Where:
    LOOP = "L"
    FUNCTION = "F"
    GENERATOR = "G"
    ASYNC = "A"
    CALLER = "C"  # Not in a callback, so it may call one without recursing.
    MODULE = "M"
    SLOPPY = "S"
    OWN_PROCESS = "P"  # An element on a prototype turns off fast paths in every realm.


@dataclass(frozen=True)
class Symbol:
    name: str
    sees_names: bool
    label: str  # Empty unless its text is shared.


@dataclass(frozen=True)
class NewName:
    name: str


@dataclass(frozen=True)
class Choice:
    words: tuple["Template", ...]


Template = tuple[str | Symbol | NewName | Choice, ...]


@dataclass(frozen=True)
class Rule:
    weight: float
    features: frozenset[str]
    where: frozenset[str]
    template: Template


def words_of(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text)]


def parse_template(text: str) -> Template:
    parts: list[str | Symbol | NewName | Choice] = []
    for piece in filter(None, re.split(r"(`[^`]*`|\$[A-Za-z][a-z_]*\d?|@[a-z]\d?)", text)):
        if piece[0] == "`":
            parts.append(Choice(tuple(parse_template(word) for word in words_of(piece[1:-1]))))
        elif piece[0] == "$":
            name = piece[1:].rstrip("0123456789").lower()
            parts.append(Symbol(name, piece[1].isupper(), piece if piece[-1].isdigit() else ""))
        else:
            parts.append(NewName(piece[1:]) if piece[0] == "@" else piece)
    return tuple(parts)


def entries(path: Path) -> list[str]:
    """The lines of a file, less comments, and with their continuations."""
    return [line for line in re.sub(r"\n +", " ", path.read_text()).splitlines() if line and line[0] != "#"]


def read_rules() -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for path in sorted(Path(__file__).parent.glob("*.rules")):
        for line in entries(path):
            if line[0] == "[":
                symbol, *features = line[1:-1].split()
                continue
            head, text = line.split(" ", 1)
            weight = head.rstrip("LFGACMSP")
            rule = Rule(float(weight), frozenset(features), frozenset(head[len(weight):]), parse_template(text))
            rules.setdefault(symbol, []).append(rule)
    return rules


def read_library() -> dict[str, Template]:
    """The declarations that a program gets if it names them, in the order that they must have."""
    named = (line.split(": ", 1) for line in entries(Path(__file__).with_name("library.txt")))
    return {name: parse_template(text) for name, text in named}


RULES = read_rules()
LIBRARY = read_library()
FEATURES = sorted({feature for rules in RULES.values() for rule in rules for feature in rule.features})
