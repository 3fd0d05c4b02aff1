// The RegExp built-in, and the String methods that take patterns, on objects that nobody has changed.
const date = /(?<year>\d{4})-(\d\d)(x)?/d.exec("on 2024-05");
assertEqual([...date], ["2024-05", "2024", "05", undefined]);
assertEqual(Object.keys(date), ["0", "1", "2", "3", "index", "input", "groups", "indices"]);
assertEqual([date.index, date.groups.year, date.indices[2], date.indices.groups.year], [3, "2024", [8, 10], [3, 7]]);

const global = /a/g;
assertEqual([global.test("aba"), global.lastIndex, global.test("aba"), global.lastIndex], [true, 1, true, 3]);
assertEqual([global.test("aba"), global.lastIndex], [false, 0]);
const sticky = /a/y;
sticky.lastIndex = 1;
assertEqual(["aab".replace(sticky, "-"), sticky.lastIndex], ["a-b", 2]);

assertEqual(String(new RegExp("/[/]\n", "yg")), "/\\/[/]\\n/gy");
assertEqual(RegExp().source, "(?:)");
assertEqual(/a/g.compile("b", "i").flags, "i");
assertEqual(RegExp.escape("a.b c-\n\u2028"), "\\x61\\.b\\x20c\\x2d\\n\\u2028");
assertThrows(() => new RegExp("(", "g"), SyntaxError, "/(/g: Unterminated group");
assertThrows(() => new RegExp("", "x"), SyntaxError, "'x'");

assertEqual("abc".replace(/(b)(x)?/, "[$$|$&|$`|$'|$1|$01|$2|$3|$10|$0|$<a>|$]"), "a[$|b|a|c|b|b||$3|b0|$0|$<a>|$]c");
assertEqual("ab".replace(/(?<x>a)/, "$<x>$<y>$<x"), "a$<xb");
assertEqual("a😀".replace(/(?:)/gu, "-"), "-a-😀-");
assertEqual("a1b2".replace(/\d/g, (digit, at) => "xy".replace(/y/g, digit) + at), "ax11bx23");
assertEqual("x".replace(new RegExp("()".repeat(40)), (...all) => all.length), "43x");
assertEqual(["a.a".replace("a", "$&$&"), "aaa".replaceAll("aa", "я"), "ab".replaceAll("", "-")], ["aa.a", "яa", "-a-b-"]);
assertThrows(() => "a".replaceAll(/a/, ""), TypeError);

assertEqual(["a1b22".match(/\d+/g), "a".match(/\d/g), "a.b".search("."), "ab".search(/c/)], [["1", "22"], null, 0, -1]);
assertEqual(Array.from("a1b".matchAll(/\d?/g), (match) => match.index + match[0]), ["0", "11", "2", "3"]);
assertEqual(["a,b,".split(","), "abc".split("", 2), "".split(""), "".split(","), "ab".split()], [["a", "b", ""], ["a", "b"], [], [""], ["ab"]]);
assertEqual(["a1b2c".split(/(\d)/, 4), "a😀".split(/(?:)/u), "".split(/x?/)], [["a", "1", "b", "2"], ["a", "😀"], []]);

"one two three".replace(/(t)(\w+)/g, "");
/nothing/.test("else");
assertEqual([RegExp.$1, RegExp.$2, RegExp.$3, RegExp.lastMatch, RegExp.lastParen], ["t", "hree", "", "three", "hree"]);
assertEqual([RegExp.leftContext, RegExp.rightContext, RegExp.input], ["one two ", "", "one two three"]);

// A large class is closed over case like a small one.
assertEqual(["ж", "Ж", "𐐨", "€"].map((text) => /^[\p{Lu}\u4e00-\u9fff]$/iu.test(text)), [true, true, true, false]);
assertEqual(["ж", "Ж", "ф"].map((text) => /^[ж\u2000-\u8000]$/i.test(text)), [true, true, false]);
