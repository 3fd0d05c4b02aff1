// Each test makes one claim about the IR of a loop's body.
#include <regex>

#include "jit/traced.h"

namespace retrace {
namespace {

// The ops that each iteration runs between the loop's own test and its own increment. The body may use `sum`, `i`, and
// the parameters `point`, `list` and `n`.
std::string ops_of(const std::string& body) {
  Traced run("function f(point, list, n) { for (var i = 0, sum = 0; i < 400; i++) { " + body +
                 " } return sum; } f({ x: 3, y: 4 }, new Array(400).fill(1), 5);",
             {.ir = true});
  EXPECT_EQ(run.count("traces"), 1);
  const std::string& dump = run.dump();
  size_t start = dump.find("b2:\n");
  std::string block = dump.substr(start, dump.find("  Poll", start) - start), ops;
  const std::regex name(R"(\n  (?:v\d+ = )?(\w+))");
  for (auto match = std::sregex_iterator(block.begin(), block.end(), name); match != std::sregex_iterator(); ++match) {
    ops += (ops.empty() ? "" : " ") + match->str(1);
  }
  return ops.substr(0, ops.rfind(" AddWrapping"));
}

TEST(Optimizer, ConstantsAreFolded) { EXPECT_EQ(ops_of("var k = 6; sum ^= k * 7 - (k << 1) + 0;"), "Xor"); }

TEST(Optimizer, ACommonSubexpressionIsComputedOnce) {
  EXPECT_EQ(ops_of("sum ^= (i * i) & (i * i >> 1);"), "MulInt32 ShiftRight And Xor");
}

TEST(Optimizer, ANarrowedSumWraps) { EXPECT_EQ(ops_of("sum = (sum + 0x7fffffff) | 0;"), "AddWrapping"); }

TEST(Optimizer, InvariantGuardsAndLoadsAreHoisted) {
  EXPECT_EQ(ops_of("sum ^= point.x * point.y + list.length + n;"), "Xor");
}

TEST(Optimizer, AStoreIsForwardedToALoad) {
  EXPECT_EQ(ops_of("point.x = i; sum ^= point.x;"), "BoxInt32 StoreSlot Xor");
}

TEST(Optimizer, AStoreToOnePropertyLeavesAnotherInvariant) {
  EXPECT_EQ(ops_of("point.x = i; sum ^= point.y;"), "BoxInt32 StoreSlot Xor");
}

TEST(Optimizer, ARepeatedElementIsCheckedAndLoadedOnce) {
  EXPECT_EQ(ops_of("sum ^= list[i] << list[i];"), "Guard LoadElement Guard UnboxInt32 ShiftLeft Xor");
}

TEST(Optimizer, WhatIsNeverUsedIsDropped) { EXPECT_EQ(ops_of("var unused = Math.sin(i) * 2.5; sum ^= i;"), "Xor"); }

TEST(Optimizer, ANativeIsCalledOnUnboxedArguments) {
  EXPECT_EQ(ops_of("sum ^= Math.sin(i) * 9;"), "Int32ToDouble CallPure MulDouble TruncateDouble Xor");
}

TEST(Optimizer, ACharacterCodeIsReadInLine) {
  EXPECT_EQ(ops_of("sum ^= 'text'.charCodeAt(i & 3);"), "And Guard Flatten LoadCodeUnit Xor");
}

}  // namespace
}  // namespace retrace
