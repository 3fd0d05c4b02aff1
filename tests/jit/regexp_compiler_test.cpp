#include "jit/x64/regexp_compiler.h"

#include "regexp/search.h"

namespace retrace::regexp {
namespace {

struct CompilingMatcher : Matcher {
  using Matcher::Matcher;

  void compile_native(Program& program, bool is_wide) override {
    EXPECT_TRUE(program.install(space, jit::x64::generate_regexp(program, is_wide), is_wide));
  }

  CodeSpace space;
};

struct NativeRegExp : testing::Test {
  std::atomic<uint8_t> interrupt{0};
  CompilingMatcher native{interrupt, 0};
};

TEST_F(NativeRegExp, GivesTheRecordedResults) { expect_recorded_results(native); }
TEST_F(NativeRegExp, GrowsItsStackUpToACap) { expect_stack_grows_up_to_its_cap(native); }
TEST_F(NativeRegExp, NeverReadsPastTheSubject) { expect_no_read_past_the_subject(native); }
TEST_F(NativeRegExp, StopsWhenInterrupted) { expect_search_stops(native, interrupt); }

TEST_F(NativeRegExp, AgreesWithTheInterpreter) {
  Matcher interpreter(interrupt);
  for_random_searches(5000, [&](Program& first, Program& second, const auto& subject, bool is_wide, int32_t from) {
    return std::pair(describe_search(interpreter, first, subject, is_wide, from),
                     describe_search(native, second, subject, is_wide, from));
  });
}

TEST_F(NativeRegExp, HoldsNoAddress) {
  for (const RecordedSearch& search : kRecordedSearches) {
    std::unique_ptr<Program> first = compiled(search.pattern, search.flags);
    std::unique_ptr<Program> second = compiled(search.pattern, search.flags);
    EXPECT_EQ(jit::x64::generate_regexp(*first, true), jit::x64::generate_regexp(*second, true));
  }
}

TEST_F(NativeRegExp, IsMadeOnceThereIsEnoughWork) {
  CompilingMatcher matcher(interrupt);
  auto searches_until_native = [&](std::u16string_view pattern, const std::u16string& subject) {
    std::unique_ptr<Program> program = compiled(pattern);
    int searches = 0;
    for (; program->tiers[0].native == nullptr && searches < 10'000; ++searches) {
      EXPECT_EQ(describe_search(matcher, *program, subject, false), "none");
    }
    return searches;
  };
  EXPECT_GT(searches_until_native(u"b", u"aaa"), 100);
  EXPECT_LT(searches_until_native(u"b", u"aaa"), 1000);
  EXPECT_EQ(searches_until_native(u"b", std::u16string(100'000, 'a')), 1);
  EXPECT_EQ(searches_until_native(u"(a*)*a[bc]", std::u16string(16, 'a')), 1);
}

}  // namespace
}  // namespace retrace::regexp
