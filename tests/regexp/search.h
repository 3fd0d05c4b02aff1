// What the tests of the interpreter and of native code share: the checks that any Matcher must pass, and random
// patterns.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>

#include "base/pages.h"
#include "regexp/analysis.h"
#include "regexp/matcher.h"
#include "regexp/recorded.h"

namespace retrace::regexp {

inline std::unique_ptr<Program> unanalyzed(std::u16string_view pattern, std::string_view flags = "") {
  auto program = std::make_unique<Program>();
  return compile(pattern, *parse_flags(flags), {}, *program) ? nullptr : std::move(program);
}

inline std::unique_ptr<Program> compiled(std::u16string_view pattern, std::string_view flags = "") {
  std::unique_ptr<Program> program = unanalyzed(pattern, flags);
  if (program != nullptr) analyze(*program);
  return program;
}

inline bool is_latin1(std::u16string_view text) {
  return std::ranges::all_of(text, [](char16_t unit) { return unit <= kMaxLatin1; });
}

// The bounds of each group, as in "1-4 _ 2-3"; or "none".
inline std::string describe_search(Matcher& matcher, Program& program, std::u16string_view subject, bool is_wide,
                                   int32_t from = 0) {
  std::vector<uint8_t> narrow(subject.begin(), subject.end());
  const void* text = is_wide ? static_cast<const void*>(subject.data()) : narrow.data();
  Outcome outcome = matcher.search(program, text, static_cast<int32_t>(subject.size()), is_wide, from);
  if (outcome == Outcome::StackOverflow) return "overflow";
  if (outcome == Outcome::Interrupted) return "interrupted";
  if (outcome == Outcome::NoMatch) return "none";
  std::string description;
  for (const int32_t* group = matcher.captures(); group < matcher.captures() + 2 * program.group_count; group += 2) {
    if (!description.empty()) description += ' ';
    description += group[1] < 0 ? "_" : std::to_string(group[0]) + "-" + std::to_string(group[1]);
  }
  return description;
}

inline void expect_recorded_results(Matcher& matcher) {
  for (const RecordedSearch& search : kRecordedSearches) {
    SCOPED_TRACE(testing::PrintToString(std::u16string(search.pattern)));
    std::unique_ptr<Program> program = compiled(search.pattern, search.flags);
    ASSERT_NE(program, nullptr);
    EXPECT_EQ(describe_search(matcher, *program, search.subject, true), search.expected);
    EXPECT_EQ(describe_search(matcher, *unanalyzed(search.pattern, search.flags), search.subject, true),
              search.expected);
    if (!is_latin1(search.subject)) continue;
    EXPECT_EQ(describe_search(matcher, *program, search.subject, false), search.expected);
  }
}

inline void expect_stack_grows_up_to_its_cap(Matcher& matcher) {
  EXPECT_EQ(describe_search(matcher, *compiled(u"(a|ab)*c"), std::u16string(100'000, 'a') + u"c", false),
            "0-100001 99999-100000");
  EXPECT_EQ(describe_search(matcher, *compiled(u"(?:a?){2000000000}"), u"", false), "overflow");
}

inline void expect_search_stops(Matcher& matcher, std::atomic<uint8_t>& interrupt) {
  interrupt = 1;
  EXPECT_EQ(describe_search(matcher, *compiled(u"(a*)*b"), std::u16string(99, 'a'), false), "interrupted");
}

inline void expect_no_read_past_the_subject(Matcher& matcher) {
  uint8_t* page = reserve_pages(2 * kPageSize);
  ASSERT_EQ(mprotect(page + kPageSize, kPageSize, PROT_NONE), 0);
  std::fill_n(page, kPageSize, 'a');
  for (std::u16string_view pattern : {u"b", u"aaaaaaab", u"(?=b)", u"[^b]*b", u"\\w+\\bb"}) {
    std::unique_ptr<Program> program = compiled(pattern);
    for (int32_t size = 0; size < 200; size += 2) {
      EXPECT_EQ(matcher.search(*program, page + kPageSize - size, size, false, 0), Outcome::NoMatch);
      EXPECT_EQ(matcher.search(*program, page + kPageSize - size, size / 2, true, 0), Outcome::NoMatch);
    }
  }
  release_pages(page, 2 * kPageSize);
}

// Patterns and subjects over a small alphabet, so that they often match. Some of the patterns are invalid.
class RandomSearches {
 public:
  explicit RandomSearches(uint32_t seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }
  std::string_view flags() { return pick<std::string_view>({"", "", "", "i", "m", "s", "u", "iu", "y", "v"}); }

  std::u16string pattern(int depth = 2) {
    std::u16string text;
    for (size_t terms = below(4) + depth / 2; terms > 0; --terms) text += term(depth);
    return below(4) == 0 ? text + u"|" + pattern(depth) : text;
  }

  // Nested repetition takes exponential time, so it gets only short subjects.
  std::u16string subject(std::u16string_view pattern) {
    bool is_nested = false;
    for (auto repeated : {u")*", u")+", u"){"}) is_nested |= pattern.find(repeated) != pattern.npos;
    bool is_wide = below(2) == 0;
    std::u16string text(!is_nested && below(4) == 0 ? below(40) : 0, '-');
    for (size_t length = below(is_nested ? 7 : 12); length > 0; --length) {
      text += is_wide && below(4) == 0 ? pick({u"я", u"😀", u"\xd83d", u"\xde00", u"\u2028", u"\u212a"})
                                       : pick({u"a", u"a", u"a", u"b", u"b", u"c", u"A", u"1", u" ", u"\n", u"é"});
    }
    return text;
  }

 private:
  template <typename T = std::u16string_view>
  T pick(std::initializer_list<std::type_identity_t<T>> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::u16string term(int depth) {
    if (below(8) == 0) return std::u16string(pick({u"^", u"$", u"\\b", u"\\B", u"\\1", u"\\2"}));
    std::u16string text;
    if (depth > 0 && below(3) == 0) {
      text = pick({u"(", u"(", u"(", u"(?:", u"(?=", u"(?!", u"(?<=", u"(?<!"});
      bool is_look = text.size() > 2 && text[2] != ':';
      text += pattern(depth - 1) + u")";
      if (is_look) return text;
    } else {
      text = pick({u"a",       u"a", u"a",   u"b",   u"b",   u"c",    u"k",    u"é",   u"я",     u"😀",
                   u"\\ud83d", u".", u"\\w", u"\\s", u"\\S", u"[ab]", u"[^a]", u"[^]", u"[a1 ]", u"[b😀]"});
    }
    if (below(2) == 0) return text;
    text += pick({u"*", u"*", u"+", u"?", u"{2}", u"{0,2}", u"{1,3}", u"{2,}", text.back() == ')' ? u"?" : u"{9,}"});
    return below(4) == 0 ? text + u"?" : text;
  }

  std::mt19937 random_;
};

// For many random searches, `check` gets two copies of the program and gives two results, which must agree.
template <typename Check>
void for_random_searches(int patterns, Check check) {
  RandomSearches random(1);
  for (int i = 0; i < patterns && !testing::Test::HasFailure(); ++i) {
    std::u16string pattern = random.pattern();
    std::string_view flags = random.flags();
    std::unique_ptr<Program> first = compiled(pattern, flags);
    std::unique_ptr<Program> second = compiled(pattern, flags);
    for (int j = 0; j < 8 && first; ++j) {
      std::u16string subject = random.subject(pattern);
      auto from = static_cast<int32_t>(random.below(3) == 0 ? random.below(subject.size() + 1) : 0);
      bool is_wide = !is_latin1(subject);
      auto [expected, actual] = check(*first, *second, subject, is_wide, from);
      EXPECT_EQ(actual, expected) << testing::PrintToString(pattern) << flags << " in "
                                  << testing::PrintToString(subject) << " from " << from;
    }
  }
}

}  // namespace retrace::regexp
