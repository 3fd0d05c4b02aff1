"""Writes random programs that aim at what compiled code speculates on. Each ends, and prints a hash of all it saw.

Given an argument, a program starts from other shapes, constants and built-ins, and meets its upheavals at other times.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

PRELUDE = """
const other = process.argv.length > 2, scale = other ? 2.5 : 3, label = other ? "b" : "a";
var hash = 0, fuel = other ? 50 : 0, bits = new Float64Array(1), words = new Int32Array(bits.buffer);
function see(x) {
  if (typeof x == "number") {
    bits[0] = x === x ? x : 0.125;
    hash = (Math.imul(hash, 31) + words[0] ^ words[1]) | 0;
  } else if (typeof x == "string") {
    hash = (Math.imul(hash, 33) + x.length + x.charCodeAt(x.length >> 1)) | 0;
  } else {
    hash = (Math.imul(hash, 37) + (x === null ? 1 : x === true ? 2 : x === false ? 3 : (typeof x).length)) | 0;
  }
  return x;
}
function short(x) { return typeof x == "string" && x.length > 40 ? x.slice(-9) : x; }
function Point(x, y) { this.x = x; this.y = y; }
function scaled(k) { return label == "a" ? k * scale : k + scale; }
Point.prototype.z = 7;
Point.prototype.m = function (k) { return this.x - k; };
class Base {
  #p = 1; constructor(x) { this.x = x; } get y() { return this.#p; } set y(v) { this.#p = v; } m(k) { return k; }
}
class Derived extends Base { constructor(x) { super(x); this.z = x; } m(k) { return super.m(k) * 2; } }
var g0 = 1, g1 = 2.5, g2 = "g", pick = function (a, b) { return a; };
var objects = [new Point(1, 2), new Point(3, 4.5), new Base(5), new Derived(6), { y: 1, x: 2, m(k) { return -k; } },
               { x: 1, y: 2, z: 3, w: 4, m: Math.abs }, { x: 0, m: pick, valueOf() { return ++fuel & 7; } }];
var arrays = [[1, 2, 3, 4, 5, 6, 7, 8], [0.5, 1.5, -2, 4, 1e10, 3, 2, 1], [1, , 3, , 5, 6], new Int32Array(8),
              new Float64Array(8), new Uint8ClampedArray(8), new Uint32Array(8), new Float32Array(6), new Int8Array(8)];
"""
INTEGERS = ["0", "1", "2", "3", "5", "7", "-1", "-4", "31", "255", "65536", "1073741824", "2147483647", "-2147483648"]
DOUBLES = ["0.5", "-0", "-1.5", "1e10", "4294967295", "NaN", "Infinity", "1e-7", "2147483648", "1e300"]
OTHERS = ["undefined", "null", "true", "false", '""', '"a"', '"7"', '"\\u20acx"', "objects[6]"]
UPHEAVALS = [
    "Point.prototype.z = {}", "Point.prototype.m = function (k) {{ return k + 1; }}", "pick = (a, b) => b",
    "Object.defineProperty(Point.prototype, 'z', {{ get() {{ return fuel; }}, configurable: true }})",
    "Array.prototype[9] = {}", "delete objects[0].x", "Object.freeze(objects[1])", "arrays[0].length = 3",
    "Object.setPrototypeOf(objects[0], Base.prototype)", "Math.floor = Math.ceil", "Point.prototype = {{ m: pick }}",
    "Object.freeze(arrays[1])", "objects[4].extra = {}", "Base.prototype.m = k => 3", "g0 = {}",
    "objects.reverse()", "arrays.reverse()", "objects[0] = {{ y: 5, x: 6, m: pick }}", "Math.abs = Math.sqrt",
    "Object.defineProperty(Point.prototype, 'x', {{ set(v) {{ g1 = v; }}, configurable: true }})",
    "delete Base.prototype.y", "arrays[3] = new Float64Array(8)", "scaled = k => -k",
]


@dataclass(frozen=True)
class Place:
    """What the code being written may use."""
    variables: tuple[str, ...]
    counters: tuple[str, ...]  # Of the loops around it: they are read, never written.
    functions: int


class Writer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.wildness = self.random.choice([0.0, 0.02, 0.1, 0.3])
        self.names = 0

    def one_of(self, *options: tuple[float, Callable[[], str]]) -> str:
        weights = [weight for weight, _ in options]
        return self.random.choices([write for _, write in options], weights)[0]()

    def constant(self) -> str:
        weights = [1, 0.2, self.wildness * 2, self.wildness]
        pool = self.random.choices([INTEGERS[:8], INTEGERS, DOUBLES, OTHERS], weights)
        return f"({self.random.choice(pool[0])})"

    def member_of(self, table: str, size: int, place: Place) -> str:
        if place.counters and self.random.random() < 0.3:
            return f"{table}[{self.random.choice(place.counters)} % {self.random.randint(2, size)}]"
        return f"{table}[{self.random.randrange(size)}]"

    def location(self, place: Place, depth: int) -> str:
        choice = self.random.choice
        return self.one_of(
            (6, lambda: choice(place.variables)),
            (0.6, lambda: choice(["g0", "g1", "g2" if self.wildness else "g0"])),
            (1, lambda: f"{self.member_of('objects', 7, place)}.{choice('xxyz')}"),
            (1.5, lambda: f"{self.member_of('arrays', 9, place)}[{self.expression(place, depth - 1)} "
                          f"{choice(['& 3', '& 7', '& 7', '& 15', '% 8'])}]"))

    def expression(self, place: Place, depth: int = 3) -> str:
        choice = self.random.choice
        if depth <= 0:
            return choice(place.variables + place.counters) if self.random.random() < 0.7 else self.constant()

        def sub() -> str:
            return self.expression(place, depth - self.random.randint(1, 2))

        wild = self.wildness
        return self.one_of(
            (2, lambda: self.location(place, depth)),
            (4, lambda: f"({sub()} {choice('+ + - * & | ^ << >> >>> %'.split())} {sub()})"),
            (0.3 + wild * 3, lambda: f"({sub()} {choice(['/', '%', '**'])} {sub()})"),
            (0.7, lambda: f"({choice(['-', '~', '+', '!'])}({sub()}))"),
            (0.7, lambda: f"({self.condition(place, depth - 1)} ? {sub()} : {sub()})"),
            (0.2 + wild, lambda: self.condition(place, depth - 1)),
            (0.3, lambda: f"({sub()} {choice(['&&', '||', '??'])} {sub()})"),
            (0.3, lambda: f"({choice(place.variables)}{choice(['++', '--'])})"),
            (0.7, lambda: f"Math.{choice('abs floor ceil round trunc sqrt fround clz32 sin'.split())}({sub()})"),
            (0.5, lambda: f"Math.{choice(['min', 'max', 'imul'])}({sub()}, {sub()})"),
            (1.2 if place.functions else 0, lambda: f"f{self.random.randrange(place.functions)}({sub()}, {sub()})"),
            (0.4, lambda: f"{self.member_of('objects', 7, place)}.m({sub()})"),
            (0.2, lambda: f"scaled({sub()})"),
            (0.2, lambda: f"pick{choice(['(', '.call(null, '])}{sub()}, {sub()})"),
            (0.4, lambda: f"new {choice(['Point', 'Base', 'Derived'])}({sub()}, {sub()}).{choice('xyz')}"),
            (0.3, lambda: f"[{sub()}, {sub()}][{sub()} & {choice('13')}]"),
            (0.2, lambda: f"({{ x: {sub()}, y: {sub()} }}).{choice('xy')}"),
            (0.2, lambda: f"(k => {self.expression(replace(place, counters=place.counters + ('k',)), 1)})({sub()})"),
            (0.2, lambda: f"{self.member_of('arrays', 9, place)}.length"),
            (0.3, lambda: f"{choice(['g2', repr('trace tree')])}{choice(['.charCodeAt', '.charAt'])}?.({sub()} & 7)"),
            (wild, lambda: f"String.fromCharCode({sub()})"),
            (wild, lambda: f"(typeof {sub()})"))

    def condition(self, place: Place, depth: int = 2) -> str:
        choice = self.random.choice
        left, right = self.expression(place, depth), self.expression(place, depth - 1)
        return self.one_of(
            (3, lambda: f"({left} {choice('< <= > >= == != === !=='.split())} {right})"),
            (1, lambda: left),
            (2 if place.counters else 0, lambda: f"({choice(place.counters)} % {choice('2357')} == 1)"),
            (1 if place.counters else 0, lambda: f"(fuel > {self.random.randrange(3000)})"))

    def loop(self, place: Place, depth: int) -> str:
        self.names += 1
        name = f"i{self.names}"
        trips = self.random.choice([0, 1, 3, 6] if place.counters else [4, 12, 40, 90])
        body = "fuel++; " + self.block(replace(place, counters=place.counters + (name,)), depth - 1)
        return self.one_of(
            (4, lambda: f"for ({self.random.choice(['var', 'let'])} {name} = 0; {name} < {trips}; {name}++) "
                        f"{{ {body} }}"),
            (1, lambda: f"var {name} = 0; do {{ {body} }} while (++{name} < {trips});"),
            (1, lambda: f"for (const {name} of [0, 1, 2, 3, 4]) {{ {body} }}"))

    def statement(self, place: Place, depth: int) -> str:
        choice = self.random.choice
        nests = 1 if depth > 0 else 0

        def inner() -> str:
            return f"{{ {self.block(place, depth - 1)} }}"

        def value() -> str:
            return f"short({self.expression(place)})" if self.wildness else self.expression(place)

        return self.one_of(
            (5, lambda: f"{self.location(place, 2)} = {value()};"),
            (2, lambda: f"{self.location(place, 2)} {choice(['-', '^', '*', '|'])}= {self.expression(place, 2)};"),
            (2, lambda: f"see({self.expression(place)});"),
            (0.3, lambda: f"[{choice(place.variables)}, {choice(place.variables)}] = [{value()}, {value()}];"),
            (0.3, lambda: f"arrays[0].push({value()}); see(arrays[0].pop());"),
            (2 * nests, lambda: f"if ({self.condition(place)}) {inner()} "
                                f"else {inner() if choice([True, False]) else ';'}"),
            (1.5 * nests if len(place.counters) < 3 else 0, lambda: self.loop(place, depth)),
            (0.5 * nests, lambda: f"try {inner()} catch (e) {{ see(e); {inner()} }}"),
            (0.2 * nests, lambda: f"try {inner()} finally {inner()}"),
            (0.4 * nests, lambda: f"switch ({self.expression(place, 1)} {choice(['& 3', '% 6', ''])}) {{ "
                                  f"case 0: {inner()} case 1: {inner()} break; "
                                  f"case 2: case 4: {inner()} break; default: {inner()} }}"),
            (0.6 if place.counters else 0, lambda: f"if ({self.condition(place)}) {choice(['break', 'continue'])};"),
            (0.2, lambda: f"if ({self.condition(place)} && fuel % 7 == 1) return {value()};"),
            (0.15, lambda: f"if (fuel % {choice(['5', '17', '101'])} == 3) throw {value()};"),
            (0.3, lambda: f"if (fuel == {self.random.randrange(400)}) {choice(UPHEAVALS).format(self.constant())};"))

    def block(self, place: Place, depth: int) -> str:
        return "\n".join(self.statement(place, depth) for _ in range(self.random.randint(1, 5)))

    def function(self, index: int, is_main: bool) -> str:
        own = tuple(f"v{number}" for number in range(self.random.choice([1, 3, 6, 14])))
        place = Place(("a", "b", *own), (), index)
        declarations = ", ".join(f"{name} = {self.constant()}" for name in own)
        body = self.loop(place, 4) if is_main else self.block(place, self.random.randint(0, 2))
        results = "".join(f"see({name});" for name in own) if is_main else ""
        return (f"function f{index}(a, b) {{\nif (fuel > 20000) return 0;\nvar {declarations};\n{body}\n{results}\n"
                f"return {self.random.choice(place.variables)};\n}}\n")

    def program(self) -> str:
        count = self.random.randint(1, 4)
        functions = "".join(self.function(index, index == count - 1) for index in range(count))
        changes = " ".join(f"try {{ {change.format(self.constant())}; }} catch {{}}"
                           for change in self.random.sample(UPHEAVALS, 3))
        return (f"{PRELUDE}if (other) {{ {changes} }}\n{functions}for (var round = 0; round < 30; round++) {{\n"
                f"  try {{ see(f{count - 1}(round, {self.constant()})); }} catch (error) {{ see(error); }}\n"
                f"  console.log(hash);\n}}\n")


def random_program(seed: str) -> str:
    return Writer(seed).program()
