#include "regexp/search.h"
#include "regexp/unicode.h"

namespace retrace::regexp {
namespace {

struct RegExpInterpreter : testing::Test {
  std::atomic<uint8_t> interrupt{0};
  Matcher matcher{interrupt};
};

TEST_F(RegExpInterpreter, GivesTheRecordedResults) { expect_recorded_results(matcher); }
TEST_F(RegExpInterpreter, GrowsItsStackUpToACap) { expect_stack_grows_up_to_its_cap(matcher); }
TEST_F(RegExpInterpreter, NeverReadsPastTheSubject) { expect_no_read_past_the_subject(matcher); }
TEST_F(RegExpInterpreter, StopsWhenInterrupted) { expect_search_stops(matcher, interrupt); }

TEST_F(RegExpInterpreter, AnalysisChangesNoResult) {
  for_random_searches(5000, [&](Program& plain, Program& analyzed, const auto& subject, bool is_wide, int32_t from) {
    for (Instruction& instruction : plain.code) instruction.modes &= ~(kPossessive | kLeads);
    std::ranges::fill(plain.filters, Filter::everything());
    plain.first = Filter::everything();
    plain.scanner = {};
    plain.min_length = 0;
    plain.max_distance_from_end = kUnbounded;
    plain.tries_once = plain.flags.has(kSticky);
    return std::pair(describe_search(matcher, plain, subject, is_wide, from),
                     describe_search(matcher, analyzed, subject, is_wide, from));
  });
}

TEST(RegExpAnalysis, FindsRunsThatNeedNoBacktracking) {
  EXPECT_TRUE(compiled(u"[a-z]*;")->code[0].has(kPossessive));
  EXPECT_FALSE(compiled(u"[a-z]*z")->code[0].has(kPossessive));
}

TEST(RegExpAnalysis, FindsWhereAMatchCanStart) {
  EXPECT_TRUE(compiled(u"^a|^b")->tries_once);
  EXPECT_FALSE(compiled(u"^a|b")->tries_once);
  EXPECT_EQ(compiled(u"\\.jsx?$")->max_distance_from_end, 4);
  EXPECT_EQ(compiled(u"cat|dog")->scanner.find(u"cot dig dog", 0, 8), 0);  // Each offset is tested by itself.
  EXPECT_EQ(compiled(u"cat|dog")->scanner.find(u"cut dig dog", 0, 8), 8);
}

TEST(RegExpCase, Latin1ClosureAgreesWithCanonicalize) {
  for (bool unicode : {false, true}) {
    std::vector<char32_t> canonical(0x2200);
    for (char32_t c = 0; c < canonical.size(); ++c) canonical[c] = canonicalize(c, unicode);
    for (char32_t c = 0; c <= kMaxLatin1; ++c) {
      CharSet set{{c, c}};
      close_over_case(set, unicode);
      for (char32_t other = 0; other < canonical.size(); ++other) {
        ASSERT_EQ(set.contains(other), canonical[other] == canonical[c]) << int(c) << " " << int(other);
      }
    }
  }
}

TEST(RegExpSyntax, NamesTheError) {
  EXPECT_EQ(check_syntax(u"a", "gg", {}), "Invalid regular expression flags");
  EXPECT_EQ(check_syntax(u"a", "uv", {}), "Invalid regular expression flags");
  EXPECT_EQ(check_syntax(u"(a", "", {}), "Unterminated group");
  EXPECT_EQ(check_syntax(u"a)", "", {}), "Unmatched ')'");
  EXPECT_EQ(check_syntax(u"[a", "", {}), "Unterminated character class");
  EXPECT_EQ(check_syntax(u"a**", "", {}), "Nothing to repeat");
  EXPECT_EQ(check_syntax(u"a{99999999999,99999999998}", "", {}), "numbers out of order in {} quantifier");
  EXPECT_EQ(check_syntax(u"(?<a>.)(?:(?<a>.)|b)", "", {}), "Duplicate capture group name");
  EXPECT_EQ(check_syntax(u"\\p{letter}", "u", {}), "Invalid property name");
  EXPECT_EQ(check_syntax(u"[^\\q{ab}]", "v", {}), "Negated character class may contain strings");
  EXPECT_EQ(check_syntax(u"[a&&b--c]", "v", {}), "Invalid set operation in character class");
  EXPECT_EQ(check_syntax(u"\\p{letter}{", "", {}), std::nullopt);
}

TEST(RegExpSyntax, DeepNestingIsAnError) {
  StackLimit limit{StackLimit::stack_pointer() - (256 << 10)};
  EXPECT_EQ(check_syntax(std::u16string(1'000'000, '('), "", limit), "Regular expression too deeply nested");
  EXPECT_EQ(check_syntax(std::u16string(1'000'000, '['), "v", limit), "Regular expression too deeply nested");
}

}  // namespace
}  // namespace retrace::regexp
