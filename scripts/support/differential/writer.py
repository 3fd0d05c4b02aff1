"""Writes the program of a seed. It ends, and prints one line with a hash of all that it saw.

A program calls a few functions for ten phases. The first six are calm, and long enough for its code to be
compiled. In the others its data change kind, and shapes, prototypes and variables are changed under the compiled code.
"""

import itertools
import random
import re
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

from .grammar import FEATURES, KINDS, LIBRARY, RULES, Choice, NewName, Rule, Symbol, Template, Where

MODULE_NAME = "program.mjs"  # A module imports itself.
GROUP = 30  # Seeds that share their processes and caches, except for the first, which runs alone.
GLOBALS = {"n": ("g0", "g1"), "k": ("tick",), "o": ("obj0", "obj1"), "a": ("arr0", "arr1"), "t": ("typed0", "typed1"),
           "s": ("str0",), "f": ("fn0",), "u": ("any0",)}
FEATURE_OF_KIND = {"o": "objects", "a": "arrays", "t": "typed", "s": "strings", "f": "callbacks", "u": "mixed"}
VARIABLES = {f"{symbol}_var": kind for kind, symbol in KINDS.items() if kind != "k"} | {"counter": "k"}
TRIPS = {"loop": 4, "long_loop": 16}  # About how often such a block runs.
MOST_WORK = 500  # Symbols evaluated in one call of a function, roughly.
INNER_FLAGS = frozenset({Where.LOOP, Where.GENERATOR, Where.ASYNC})


@dataclass(frozen=True)
class Program:
    source: str
    is_module: bool


class Place(NamedTuple):
    names: tuple[str, ...]
    where: frozenset[str]
    depth: int = 0  # That is left for an expression.
    nesting: int = 0  # That is left for statements.
    times: int = 1  # That it runs in one call of its function.


class Function(NamedTuple):
    name: str
    parameters: str  # Their kinds.
    work: int


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # Each program has a few features and favours a few rules, so that what it does have meets and repeats.
        self.features = set(self.random.sample(FEATURES, self.random.randint(2, 5)))
        self.features |= {self.random.choice(["objects", "arrays", "typed", "edges", "strings"])}
        self.tables: dict[str, tuple[list[Rule], list[float]]] = {}
        self.is_module = seed % (2 * GROUP) == 0
        is_sloppy = not self.is_module and self.random.random() < 0.6
        self.where = frozenset(Where.MODULE * self.is_module + Where.SLOPPY * is_sloppy
                               + Where.OWN_PROCESS * (seed % GROUP == 0))
        self.functions: list[Function] = []
        self.numbers = itertools.count()
        self.room = 0  # For the function being written, in symbols.
        self.work = 0

    def pick(self, symbol: str, place: Place) -> Template:
        if symbol not in self.tables:
            rules = [rule for rule in RULES[symbol] if rule.features <= self.features]
            weights = (rule.weight * (0.05 + self.random.random() ** 2) for rule in rules)
            self.tables[symbol] = rules, list(itertools.accumulate(weights))
        rules, sums = self.tables[symbol]
        while True:
            rule = rules[bisect(sums, self.random.random() * sums[-1])]
            if rule.where <= place.where:
                return rule.template

    def fill(self, template: Template, place: Place, texts: dict[str, str] | None = None) -> str:
        texts = {} if texts is None else texts
        pieces = []
        for part in template:
            if isinstance(part, str):
                pieces.append(part)
            elif isinstance(part, Symbol):
                if part.label in texts:
                    pieces.append(texts[part.label])
                    continue
                names = tuple(text for key, text in texts.items() if key[0] != "$") if part.sees_names else ()
                pieces.append(self.expand(part.name, place._replace(names=place.names + names) if names else place))
                if part.label:
                    texts[part.label] = pieces[-1]
            elif isinstance(part, NewName):
                if part.name not in texts:
                    texts[part.name] = f"{part.name[0]}{next(self.numbers)}"
                pieces.append(texts[part.name])
            else:
                assert isinstance(part, Choice)
                pieces.append(self.fill(self.random.choice(part.words), place, texts))
        return "".join(pieces)

    def expand(self, symbol: str, place: Place) -> str:
        self.room -= 1
        self.work += place.times
        if symbol in VARIABLES:
            return self.variable(VARIABLES[symbol], place)
        if symbol in TRIPS:
            inner = place._replace(where=place.where | {Where.LOOP}, times=place.times * TRIPS[symbol])
            return self.block(inner)
        if symbol == "block":
            return self.block(place)
        if symbol == "body":
            return self.block(place._replace(where=place.where - INNER_FLAGS | {Where.FUNCTION}))
        if symbol in ("generator_body", "async_body"):
            flag = Where.GENERATOR if symbol == "generator_body" else Where.ASYNC
            return self.block(place._replace(where=place.where - INNER_FLAGS | {Where.FUNCTION, flag}))
        if symbol == "result":
            return self.expand("num", place._replace(where=place.where - {Where.CALLER}))
        if symbol == "call":
            return self.call(place)
        if f"{symbol}_leaf" in RULES:
            if place.depth <= 0 or self.room < 0:
                symbol += "_leaf"
            else:
                place = place._replace(depth=place.depth - (1 if self.random.random() < 0.6 else 2))
        return self.fill(self.pick(symbol, place), place)

    def variable(self, kind: str, place: Place) -> str:
        own = [name for name in place.names if name[0] == kind]
        if own and self.random.random() < 0.85:
            return own[-1] if self.random.random() < 0.4 else self.random.choice(own)
        return self.random.choice(GLOBALS[kind])

    def block(self, place: Place, most: int = 3) -> str:
        inner = place._replace(depth=2, nesting=place.nesting - 1)
        statements: list[str] = []
        for _ in range(self.random.randint(1, most)):
            is_full = self.room < 0 or self.work > MOST_WORK
            if is_full and statements:
                break
            nests = place.nesting > 0 and place.times < 20 and not is_full and self.random.random() < 0.45
            statements.append(self.expand("compound" if nests else "simple", inner))
        return " ".join(statements)

    def call(self, place: Place) -> str:
        """Of a function that is already written, if there is time for it."""
        callees = [each for each in self.functions if self.work + each.work * place.times < 2 * MOST_WORK]
        if not callees or Where.CALLER not in place.where:
            return self.expand("num", place)
        return self.call_of(self.random.choice(callees), place, "")

    def call_of(self, callee: Function, place: Place, suffix: str) -> str:
        self.work += callee.work * place.times
        arguments = ", ".join(self.expand(KINDS[kind] + suffix, place) for kind in callee.parameters)
        return self.fill(self.pick("invocation", place), place, {"$callee1": callee.name, "$arguments1": arguments})

    def function(self, size: int) -> str:
        kinds = "n" + "".join(kind for kind, feature in FEATURE_OF_KIND.items() if feature in self.features)
        parameter_kinds = "n" + "".join(kind for kind in kinds if self.random.random() < 0.7)
        local_kinds = "n" * self.random.choice([1, 1, 2, 3, 3, 12]) + self.random.choice(kinds)
        parameters, own = ([f"{kind}{next(self.numbers)}" for kind in each] for each in (parameter_kinds, local_kinds))
        self.room, self.work = size, 0
        place = Place(tuple(parameters), self.where | {Where.FUNCTION, Where.CALLER}, nesting=3)
        declarations = ", ".join(f"{name} = {self.expand(KINDS[name[0]] + '_start', place)}" for name in own)
        place = place._replace(names=place.names + tuple(own))
        self.room = size
        body = self.block(place, 5)
        results = [name for name in own if name[0] == "n"]
        result = results[0] if len(results) == 1 else " + ".join(f"({name} || 0)" for name in results)
        name = f"work{len(self.functions)}"
        self.functions.append(Function(name, parameter_kinds, self.work))
        keyword = self.random.choice(["var", "let"])
        return f"function {name}({', '.join(parameters)}) {{ {keyword} {declarations}; {body} return {result}; }}"

    def library(self, text: str) -> str:
        """Declares what the text names, and what that names in turn."""
        declared: dict[str, str] = {}
        while wanted := sorted(set(re.findall(r"\w+", text)) & LIBRARY.keys() - declared.keys()):
            for name in wanted:
                self.room = 12
                declared[name] = self.fill(LIBRARY[name], Place((), self.where, depth=1))
            text = " ".join(declared[name] for name in wanted)
        return " ".join(declared[name] for name in LIBRARY if name in declared)

    def program(self) -> Program:
        sizes = self.random.choice([[40], [70], [15, 40], [25, 25], [10, 15, 30]])
        functions = [self.function(size) for size in sizes]
        top = Place((), self.where, depth=1)
        self.room = 100
        uncalled = [each for each in self.functions if sum(each.name in text for text in functions) == 1]
        calls = " ".join(f"see({self.call_of(each, top, '_argument')});" for each in uncalled)
        changes = " ".join(self.expand("scheduled", top) for _ in range(self.random.randint(1, 4)))
        functions.append(f"function advance() {{ phase = (tick / span | 0) + shift; {changes} }}")
        main = self.fill(self.pick("main", top), top, {"$calls1": calls})
        text = " ".join([*functions, main])
        text = f"{self.library(text)} {text}"
        if self.is_module:
            text = (f'import * as self from "./{MODULE_NAME}"; import {{shared as imported}} from "./{MODULE_NAME}"; '
                    f"export let shared = 1; {text}")
        else:
            text = self.fill(self.pick("wrapper", top), top, {"$text1": text})
        return Program(laid_out(text if Where.SLOPPY in self.where else f'"use strict"; {text}'), self.is_module)


def laid_out(text: str) -> str:
    """Puts each statement on a line of its own, indented."""
    text = re.sub(r"(for \([^;{]*;[^;]*; )|(?<=[;{]) | (?=})|(?<= }) (?!else|catch|finally|while)",
                  lambda match: match[1] or "\n", text)
    lines, level = [], 0
    for line in text.split("\n"):
        level -= line.startswith("}")
        lines.append("  " * level + line + "\n")
        level += line.endswith("{")
    return "".join(lines)


def random_program(seed: int) -> Program:
    return Writer(seed).program()
