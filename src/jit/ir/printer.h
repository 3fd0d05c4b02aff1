// The IR as text, for --dump=ir and for tests.
#pragma once

#include <cstdint>
#include <string>

#include "jit/ir/graph.h"

namespace retrace::jit {

// Names what the IR knows only by number.
class Names {
 public:
  virtual std::string describe_link(uint32_t slot) const = 0;
  virtual std::string describe_point(uint32_t point) const = 0;

 protected:
  ~Names() = default;
};

std::string print(const Graph& graph, const Names& names);
std::string print(TypeSet types);

}  // namespace retrace::jit
