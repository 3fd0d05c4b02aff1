#include <fmt/core.h>

#include "jit/traced.h"

namespace retrace {
namespace {

// Each level has a branch, which would double the paths through it if inner loops were not calls.
std::string nested_loops(int depth) {
  std::string body = "sum++;";
  for (int level = 0; level < depth; ++level) {
    body = fmt::format("for (var i{0} = 0; i{0} < 2; i{0}++) {{ if (i{0} & 1) sum++; else sum--; {1} }}", level, body);
  }
  return fmt::format(
      "function nest() {{ var sum = 0; {} return sum; }}"
      "Array.from({{ length: 2000 }}, () => {{ if (nest() != {}) throw 0; }});",
      body, 1 << depth);
}

TEST(Trees, CodeGrowsLinearlyWithNestingDepth) {
  uint64_t two_levels = Traced(nested_loops(2)).count("code_bytes");
  ASSERT_GT(two_levels, 0);
  for (int depth = 1; depth <= 8; ++depth) {
    Traced run(nested_loops(depth));
    EXPECT_EQ(run.count("trees"), depth);
    EXPECT_LE(run.count("traces"), 3 * depth);  // A root, a branch, and the two merged.
    EXPECT_GE(run.count("tree_calls"), depth - 1);
    EXPECT_LE(run.count("code_bytes"), two_levels * depth) << "at depth " << depth;
  }
}

TEST(Trees, MachineCodeHoldsNoAddressAndNoShapeId) {
  const std::string program = R"js(
    class Point { constructor(x) { this.x = x; } get twice() { return 2 * this.x; } }
    var total = 0, names = ["a", "b"];
    function run() {
      for (let i = 0; i < 1000; i++) total += new Point(i).twice + Math.sin(i) + (names[i & 1] + "!").length + (() => i)();
    }
    run();)js";
  // Both engines are alive at once, and the second has made other shapes first.
  Traced first(program, {.assembly = true});
  Traced second(program.substr(0, program.rfind("run();")) + "[{ p: 1 }, { q: 1, r: 2 }, new Map()]; run();",
                {.assembly = true});
  EXPECT_NE(first.dump().find("; slot"), std::string::npos);
  EXPECT_EQ(first.dump(), second.dump());
}

}  // namespace
}  // namespace retrace
