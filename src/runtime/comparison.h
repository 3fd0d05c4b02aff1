// https://tc39.es/ecma262/#sec-testing-and-comparison-operations
#pragma once

#include "runtime/result.h"

namespace retrace {

class Vm;

enum class Ordering : uint8_t { Less, Equal, Greater, Unordered };

bool strictly_equal(Vm& vm, Value left, Value right);
bool same_value(Vm& vm, Value left, Value right);
bool same_value_zero(Vm& vm, Value left, Value right);
Result<bool> loosely_equal(Vm& vm, Value left, Value right);
Result<Ordering> compare(Vm& vm, Value left, Value right);  // For <, <=, > and >=; converts `left` first.

}  // namespace retrace
