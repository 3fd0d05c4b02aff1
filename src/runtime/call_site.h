// One line of a stack trace. V8 names a method after its receiver, which an inlined call does not keep. So the names
// here come from the source, and are the same in every tier.
#pragma once

#include <string>
#include <vector>

#include "runtime/code.h"
#include "runtime/stack_trace.h"

namespace retrace {

// The running functions, innermost first, and then the async functions that await the outermost.
std::vector<StackTrace::Entry> collect_call_sites(Frame* top, size_t limit);

class CallSite {
 public:
  explicit CallSite(StackTrace::Entry entry);

  bool has_place() const { return !info_.is_built_in(); }  // If not, the next four mean nothing.
  uint32_t position() const { return place_.position; }
  syntax::SourceLocation location() const { return place_.source->locate(place_.position); }
  syntax::SourceLocation enclosing_location() const { return place_.source->locate(info_.source_start); }
  const std::string& file() const { return place_.source->name; }
  bool is_constructor() const { return kind_ == StackTrace::Entry::Kind::Construct; }
  bool is_async() const { return kind_ == StackTrace::Entry::Kind::Await; }
  bool is_eval() const { return place_.source->parent.get() != nullptr; }

  // Each is empty if there is none. For `Shape.prototype.area = function () {}`: Shape, area and Shape.area.
  const std::string& type_name() const { return type_name_; }
  const std::string& method_name() const { return method_name_; }
  std::string function_name() const { return info_.name.empty() ? qualified(method_name_) : info_.name; }

  std::string text() const;

 private:
  std::string qualified(const std::string& name) const;

  SourcePlace place_;
  const bytecode::FunctionInfo& info_;
  StackTrace::Entry::Kind kind_;
  std::string type_name_, method_name_;
};

}  // namespace retrace
