// Builds the result of a replace, match by match, from either a function or a template such as "$1-$<name>". It serves
// all three kinds of search: for a string, by an untouched RegExp, and through a script's `exec`.
#pragma once

#include "builtins/regexp_pattern.h"

namespace retrace {

// A match known by its offsets.
struct OffsetMatch {
  Captures captures;
  const regexp::Program* program = nullptr;  // Null for a search for a string.
};

// A match as a script's `exec` described it, which may have little to do with the subject.
struct ObservedMatch {
  uint32_t position;
  std::span<const Value> groups;  // Strings or undefined. The first is the whole match.
  Value named;                    // Its `groups` property.
};

class Replacer {
 public:
  Replacer(Vm& vm, String* subject) : vm_(vm), subject_(subject), text_(subject->view(vm)), builder_(vm) {}

  // Converts anything but a function to a string, which may run user code.
  Result<void> set_replacement(Value replacement);
  bool calls_function() const { return !function_.is_empty(); }

  // Matches come in order. One that overlaps an earlier one is evaluated, and then left out.
  Result<void> replace(const OffsetMatch& match);
  Result<void> replace(const ObservedMatch& match);
  Result<String*> finish();

 private:
  template <typename Match>
  Result<void> replace_match(const Match& match);
  template <typename Match>
  Result<String*> call_function_with(const Match& match);
  template <typename Match>
  Result<void> substitute(const Match& match, StringBuilder& out);

  Vm& vm_;
  String* subject_;
  StringView text_;
  Value function_;
  StringView template_;
  bool has_dollar_ = false;
  bool has_replaced_ = false;
  uint32_t copied_ = 0;  // The subject is dealt with up to here.
  StringBuilder builder_;
};

}  // namespace retrace
