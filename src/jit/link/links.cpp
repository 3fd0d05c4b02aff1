#include "jit/link/links.h"

#include <algorithm>

#include "runtime/code.h"

namespace retrace::jit {

namespace {

std::string describe_key(Value word) {
  if (word.is_string()) return word.as_string()->flat_view().to_utf8();
  return word.is_int32() ? std::to_string(word.as_int32()) : "symbol";
}

std::string describe_shape(const Shape& shape) {
  constexpr uint32_t kMaxShown = 6;
  if (shape.is_dictionary()) return "{dictionary}";
  std::string text = shape.object_class().kind == CellKind::Array ? "array{" : "{";
  for (uint32_t slot = 0; slot < std::min(shape.slot_count(), kMaxShown); ++slot) {
    text += (slot > 0 ? ", " : "") + describe_key(shape.key_at(slot).word());
  }
  return text + (shape.slot_count() > kMaxShown ? ", ...}" : "}");
}

std::string describe_value(Value value) {
  constexpr uint32_t kMaxShown = 24;
  if (value.is_string() && !value.as_string()->is_rope()) {
    StringView text = value.as_string()->flat_view();
    return '"' + text.substring(0, std::min(text.length(), kMaxShown)).to_utf8() + '"';
  }
  if (const auto* closure = value.as_if<Closure>()) return "function " + closure->code->info->name;
  if (value.is<NativeFunction>()) return "built-in";
  return value.is_object() ? "object" : value.is<Scope>() ? "scope" : "primitive";
}

}  // namespace

std::string describe(const Link& link) {
  switch (link.kind) {
    case Link::Kind::Value:
      return describe_value(link.referent);
    case Link::Kind::Shape:
    case Link::Kind::Header:
      return describe_shape(*static_cast<const Shape*>(link.referent));
    case Link::Kind::Code:
      return "code " + static_cast<const Code*>(link.referent)->info->name;
    case Link::Kind::Global:
      return "global";
    default:
      return std::string(link.name);
  }
}

uint32_t Links::slot_for(const Link& link) {
  // A shape's id is a small number, and so is the address of a helper.
  uint64_t key = link.kind == Link::Kind::Shape || link.kind == Link::Kind::Header ? ~link.word : link.word;
  auto [entry, is_new] = slots_.try_emplace(key, slot_count());
  if (is_new) {
    links_.push_back(link);
    if (link.referent != nullptr) roots_.emplace_back(link.referent);
  }
  return entry->second;
}

void Links::assume(Watchpoint* watchpoint) {
  for (; watchpoint != nullptr; watchpoint = watchpoint->next) {
    if (std::ranges::find(watchpoints_, watchpoint) != watchpoints_.end()) continue;
    watchpoints_.push_back(watchpoint);
    roots_.emplace_back(watchpoint);
  }
}

bool Links::assumptions_hold() const { return std::ranges::all_of(watchpoints_, &Watchpoint::holds); }

}  // namespace retrace::jit
