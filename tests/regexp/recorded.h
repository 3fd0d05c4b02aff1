// Searches whose results were recorded from Node, in the notation of describe_search.
#pragma once

#include <string_view>

namespace retrace::regexp {

struct RecordedSearch {
  std::u16string_view pattern;
  std::string_view flags;
  std::u16string_view subject;
  std::string_view expected;
};

inline constexpr RecordedSearch kRecordedSearches[] = {
    {u"a(b|cd)*", "", u"xabcdb", "1-6 5-6"},
    {u"(a|ab)(c|bcd)(d*)", "", u"abcd", "0-4 0-1 1-4 4-4"},
    {u"(z)((a+)?(b+)?(c))*", "", u"zaacbbbcac", "0-10 0-1 8-10 8-9 _ 9-10"},
    {u"(?:(a+)b|a+c)", "", u"aac", "0-3 _"},
    {u"(?:(a+)ab|c)", "", u"xaaab", "1-5 1-3"},
    {u"(a*)*", "", u"b", "0-0 _"},
    {u"(a*)+", "", u"b", "0-0 0-0"},
    {u"(?:a|()){3}b", "", u"ab", "0-2 1-1"},
    {u"(a{2,3}?){2}b", "", u"aaaaab", "0-6 2-5"},
    {u"(?:ab){2,}", "", u"abxababab", "3-9"},
    {u"a{10}b{0,2}", "", u"aaaaaaaaaaabbb", "0-10"},
    {u"(a)??b", "", u"ab", "0-2 0-1"},
    {u"<.*?>", "", u"<a><b>", "0-3"},
    {uR"("[^"]*")", "", u"say \"a string that is longer than one vector\" now", "4-45"},
    {u".*c", "", u"first line, without the letter\nthe second one has it twice: c!", "31-61"},
    {uR"(\w+@\w+)", "", u"aaa bbb@ccc", "4-11"},
    {uR"(\s*$)", "", u"a b  ", "3-5"},
    {u"ab?$", "", u"abab", "2-4"},
    {u"^b", "", u"a\nb", "none"},
    {u"^b$", "m", u"a\nb\nc", "2-3"},
    {u"b", "y", u"ab", "none"},
    {uR"(\bis\b)", "", u"this is", "5-7"},
    {uR"(\Bis)", "", u"is this", "5-7"},
    {u"a.b", "s", u"a\nb", "0-3"},
    {u"a.b", "", u"a\u2028b", "none"},
    {uR"((?=(a+))a*b\1)", "", u"baaabac", "3-6 3-4"},
    {uR"((.*?)a(?!(a+)b\2c)\2(.*))", "", u"baaabaac", "0-8 0-2 _ 3-8"},
    {u"(?:(?=(a))b|a)", "", u"a", "0-1 _"},
    {uR"((?<=(\d+)(\d+))$)", "", u"1053", "4-4 0-1 1-4"},
    {uR"((?<!\$)\b\d+)", "", u"$10 20", "4-6"},
    {uR"((?<=\1(a))b)", "", u"ab aab", "5-6 4-5"},
    {uR"((a\1)+)", "", u"aaa", "0-3 2-3"},
    {uR"(\1(a))", "", u"aa", "0-1 0-1"},
    {uR"((['"]).*?\1)", "", u"\"it's\" x", "0-6 0-1"},
    {uR"((é)\1)", "i", u"éÉ", "0-2 0-1"},
    {uR"((?:(?<x>a)|(?<x>b))\k<x>)", "", u"abb", "1-3 _ 1-2"},
    {u"cat|dog|bird", "i", u"A long enough sentence, so that the scan takes several blocks to find a DOG.", "72-75"},
    {u"[à-ÿ]+", "i", u"×ÀŸ", "1-3"},
    {u"µ", "i", u"Μ", "0-1"},
    {u"k", "i", u"\u212a", "none"},
    {u"k", "iu", u"\u212a", "0-1"},
    {uR"(\W)", "iu", u"\u017f!", "1-2"},
    {u"ς+", "i", u"σΣς", "0-3"},
    {uR"([^\u0100-\uffff])", "i", u"ÿa", "1-2"},
    {u"(?i:a)b", "", u"ABAb", "2-4"},
    {u"a(?-i:b)", "i", u"ABAb", "2-4"},
    {u"^.$", "u", u"😀", "0-2"},
    {u"^.$", "", u"😀", "none"},
    {uR"(\ude00)", "u", u"😀\xde00", "2-3"},
    {uR"(.+\ude00)", "u", u"a😀", "none"},
    {u"(?<=^.)a", "u", u"😀a", "2-3"},
    {uR"(\u{1f600}{2})", "u", u"😀😀", "0-4"},
    {uR"(\u{10400})", "iu", u"𐐨", "0-2"},
    {uR"(\p{Script=Greek}+)", "u", u"abγδ", "2-4"},
    {uR"(\p{L}+)", "u", u"1 я𐐀", "2-5"},
    {uR"(\P{Ll})", "iu", u"a1", "0-1"},
    {uR"(\P{Ll})", "iv", u"a1", "1-2"},
    {uR"([\w--[a-f]]+)", "v", u"abxyz", "2-5"},
    {u"[[a-z]&&[^aeiou]]+", "v", u"street", "0-3"},
    {uR"([a\q{abc|ab}])", "v", u"abc", "0-3"},
    {uR"(\p{Emoji_Keycap_Sequence})", "v", u"1 2\ufe0f\u20e3", "2-5"},
    {uR"(\8\101\c[\c_])", "", u"8A\\c\x1f", "0-5"},
    {u"a{,2}]", "", u"a{,2}]", "0-6"},
    {uR"([\d-z]+)", "", u"a1-z", "1-4"},
    {uR"(\k<x>)", "", u"k<x>", "0-4"},
    {u"(?=a)*a", "", u"a", "0-1"},
    {u"[]|[^]", "", u"\n", "0-1"},
};

}  // namespace retrace::regexp
