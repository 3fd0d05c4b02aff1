// That bytecode survives being saved, and that what is compiled from saved scopes equals what a parse gives.
#include <set>

#include "bytecode/compiled.h"
#include "bytecode/format.h"
#include "bytecode/printer.h"
#include "cache/scope_format.h"

namespace retrace::cache {
namespace {

using namespace bytecode;

std::vector<uint8_t> written(auto write) {
  Writer out;
  write(out);
  return {out.bytes().begin(), out.bytes().end()};
}

std::vector<uint8_t> saved_body(const FunctionInfo& function) {
  return written([&](Writer& out) { write_body(out, *function.body); });
}

std::shared_ptr<const OuterScope> outside(const FunctionInfo& function) {
  return function.lazy != nullptr ? function.lazy->surroundings.link.scope : nullptr;
}

// Makes `loaded` from the saved form of `parsed`, and likewise each inner function, after compiling it once.
void expect_same(const FunctionInfo& parsed, FunctionInfo& loaded, std::string_view text,
                 const std::shared_ptr<syntax::SourceSummary>& summary) {
  std::vector<uint8_t> body = saved_body(parsed);
  if (loaded.lazy != nullptr && loaded.lazy->summary != LazyState::kCompiledAtOnce) {
    ASSERT_FALSE(compile_body(loaded, text, {}));
    ASSERT_EQ(saved_body(loaded), body) << print(loaded) << print(parsed);
  }
  read_body(Reader(body), loaded);
  ASSERT_EQ(print(loaded), print(parsed));
  ASSERT_EQ(saved_body(loaded), body);

  std::vector<uint8_t> scopes = written([&](Writer& out) { write_scopes(out, *parsed.body, outside(parsed).get()); });
  read_scopes(Reader(scopes), *loaded.body, outside(loaded), summary);
  for (size_t i = 0; i < parsed.body->eval_sites.size(); ++i) {
    auto key = [&](const FunctionInfo& function) {
      return written([&](Writer& out) { write_whole_site(out, *function.body->eval_sites[i]); });
    };
    ASSERT_EQ(key(loaded), key(parsed));
  }
  for (size_t i = 0; i < parsed.body->functions.size(); ++i)
    expect_same(*parsed.body->functions[i], *loaded.body->functions[i], text, summary);
}

TEST(Format, EveryTestProgramCompilesTheSameFromItsSavedForm) {
  for_each_source_in_the_tests([](const std::string& text, const CompileResult& parsed) {
    std::vector<uint8_t> top_level = written([&](Writer& out) { write_top_level(out, parsed); });
    std::vector<uint8_t> summary = written([&](Writer& out) { write_summary(out, *parsed.summary); });
    CompileResult loaded = read_top_level(Reader(top_level));
    EXPECT_EQ(written([&](Writer& out) { write_top_level(out, loaded); }), top_level);
    expect_same(*parsed.function, *loaded.function, text, read_summary(Reader(summary)));
  });
}

void expect_distinct_ids(const FunctionInfo& top_level) {
  std::set<uint64_t> ids;
  for_each_function(top_level, [&](const FunctionInfo& function) {
    EXPECT_TRUE(ids.insert(function.id).second) << "at byte " << function.source_start;
  });
}

TEST(Format, NoTwoFunctionsOfASourceShareAnId) {
  for_each_source_in_the_tests(
      [](const std::string&, const CompileResult& parsed) { expect_distinct_ids(*parsed.function); });
  for (const char* text : {"() => () => {}", "class A { a = () => {}; static b = () => {}; static { () => {}; } }",
                           "class A extends class { x; } { [() => {}] = class { static y; z; }; }",
                           "for (;;) try { if (a) break; if (b) continue; } finally { () => () => {}; }",
                           "while ((() => () => {})()); for (; function () { () => {}; }; () => {});"}) {
    SCOPED_TRACE(text);
    expect_distinct_ids(*compile_fully(text).function);
  }
}

}  // namespace
}  // namespace retrace::cache
