#include "builtins/replacer.h"

#include "builtins/regexp_object.h"
#include "runtime/string_search.h"

namespace retrace {

namespace {

// The two kinds of match, behind the same questions.
struct OffsetReader {
  Vm& vm;
  String* subject;
  const OffsetMatch& match;

  uint32_t position() const { return match.captures.start(); }
  uint32_t length() const { return match.captures.length(); }
  size_t group_count() const { return match.program != nullptr ? match.program->group_count : 1; }
  bool has_names() const { return match.program != nullptr && !match.program->names.empty(); }
  Value value(size_t group) const { return match.captures.text(vm, subject, group); }
  Value names() const { return create_groups(vm, *match.program, subject, match.captures); }

  StringView text(size_t group) const {
    if (!match.captures.has(group)) return "";
    return subject->flat_view().substring(match.captures.start(group), match.captures.length(group));
  }
  Result<StringView> text_named(StringView name) const {
    for (const regexp::GroupName& group : match.program->names) {
      if (name == std::span<const char16_t>(group.name)) return text(match.captures.group_named(group));
    }
    return StringView("");
  }
};

struct ObservedReader {
  Vm& vm;
  const ObservedMatch& match;

  uint32_t position() const { return match.position; }
  uint32_t length() const { return match.groups[0].as_string()->length(); }
  size_t group_count() const { return match.groups.size(); }
  bool has_names() const { return !match.named.is_undefined(); }
  Value value(size_t group) const { return match.groups[group]; }
  Value names() const { return match.named; }

  StringView text(size_t group) const { return value(group).is_undefined() ? "" : value(group).as_string()->view(vm); }
  Result<StringView> text_named(StringView name) const {
    Value capture = TRY(get_property(vm, match.named, PropertyKey::from_string(vm, vm.intern(name))));
    return capture.is_undefined() ? "" : TRY(to_string(vm, capture))->view(vm);
  }
};

}  // namespace

Result<void> Replacer::set_replacement(Value replacement) {
  if (is_callable(replacement)) {
    function_ = replacement;
    return {};
  }
  template_ = TRY(to_string(vm_, replacement))->view(vm_);
  has_dollar_ = template_.visit([](auto units) { return std::ranges::find(units, '$') != units.end(); });
  return {};
}

// https://tc39.es/ecma262/#sec-getsubstitution
template <typename Match>
Result<void> Replacer::substitute(const Match& match, StringBuilder& out) {
  uint32_t size = template_.length();
  uint32_t copied = 0;
  for (uint32_t at = 0; at + 1 < size; ++at) {
    if (template_[at] != '$') continue;
    char16_t kind = template_[at + 1];
    uint32_t end = at + 2;
    StringView piece;
    if (kind == '$') {
      piece = "$";
    } else if (kind == '&') {
      piece = match.text(0);
    } else if (kind == '`') {
      piece = text_.substring(0, match.position());
    } else if (kind == '\'') {
      uint32_t tail = std::min(match.position() + match.length(), text_.length());
      piece = text_.substring(tail, text_.length() - tail);
    } else if (size_t group = kind - '0'; group < 10) {
      size_t second = end < size ? template_[end] - '0' : 10;
      if (second < 10 && group * 10 + second < match.group_count()) {
        group = group * 10 + second;
        ++end;
      }
      if (group == 0 || group >= match.group_count()) continue;
      piece = match.text(group);
    } else if (int32_t close = kind == '<' && match.has_names() ? find_substring(template_, ">", end) : -1;
               close >= 0) {
      piece = TRY(match.text_named(template_.substring(end, close - end)));
      end = close + 1;
    } else {
      continue;
    }
    if (at > copied) out.append(template_.substring(copied, at - copied));
    out.append(piece);
    copied = end;
    at = end - 1;
  }
  if (size > copied) out.append(template_.substring(copied, size - copied));
  return {};
}

template <typename Match>
Result<String*> Replacer::call_function_with(const Match& match) {
  constexpr size_t kUsualSlots = 16;
  size_t count = match.group_count() + (match.has_names() ? 3 : 2);
  Value usual[kUsualSlots];
  Value* slots = usual;
  std::optional<RootedValues> many;
  if (Call::kFirstArgument + count > kUsualSlots) {
    many.emplace(vm_).resize(Call::kFirstArgument + count, Value::undefined());
    slots = many->data();
  }
  Value* slot = slots;
  *slot++ = function_;
  *slot++ = Value::undefined();
  for (size_t group = 0; group < match.group_count(); ++group) *slot++ = match.value(group);
  *slot++ = Value::integer(match.position());
  *slot++ = subject_;
  if (match.has_names()) *slot = match.names();
  return to_string(vm_, TRY(invoke(vm_, {slots, static_cast<uint32_t>(count)})));
}

template <typename Match>
Result<void> Replacer::replace_match(const Match& match) {
  uint32_t position = match.position();
  if (position < copied_) [[unlikely]] {
    StringBuilder discarded(vm_);
    if (!calls_function()) return substitute(match, discarded);
    TRY(call_function_with(match));
    return {};
  }
  if (!has_replaced_) builder_.reserve(text_.length() - std::min(match.length(), text_.length()) + template_.length());
  has_replaced_ = true;
  if (position > copied_) builder_.append(text_.substring(copied_, position - copied_));
  copied_ = position + match.length();
  if (has_dollar_) return substitute(match, builder_);
  if (calls_function()) {
    builder_.append(TRY(call_function_with(match)));
  } else if (!template_.empty()) {
    builder_.append(template_);
  }
  return {};
}

Result<void> Replacer::replace(const OffsetMatch& match) { return replace_match(OffsetReader{vm_, subject_, match}); }

Result<void> Replacer::replace(const ObservedMatch& match) {
  if (!calls_function() && match.named.is_null()) return vm_.type_error("The groups of a match are null");
  return replace_match(ObservedReader{vm_, match});
}

Result<String*> Replacer::finish() {
  if (!has_replaced_) return subject_;
  if (copied_ < text_.length()) builder_.append(text_.substring(copied_, text_.length() - copied_));
  return builder_.finish();
}

}  // namespace retrace
