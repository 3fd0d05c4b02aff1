// Joining and normalizing POSIX paths, which tools do for every file that they look at.
#include <algorithm>
#include <memory>

#include "host/bindings/registry.h"
#include "runtime/characters.h"

namespace retrace::host {

namespace {

// Takes pieces of a path, and keeps them normalized.
template <typename Char>
class Normalizer {
 public:
  explicit Normalizer(Char* room) : start_(room), end_(room), floor_(room) {}

  template <typename From>
  void append(std::span<const From> piece) {
    if (piece.empty()) return;
    if (!has_begun_ && piece[0] == '/') {
      is_absolute_ = true;
      *end_++ = '/';
      floor_ = end_;
    }
    has_begun_ = true;
    ends_in_slash_ = piece.back() == '/';
    // Each name is followed by a slash until the end.
    Char* end = end_;
    for (const From *next = piece.data(), *last = next + piece.size(); next < last;) {
      Char* name = end;
      while (next < last && *next != '/') *end++ = static_cast<Char>(*next++);
      if (next < last) ++next;
      bool is_parent = end == name + 2 && name[0] == '.' && name[1] == '.';
      if (end == name || (end == name + 1 && name[0] == '.') || (is_parent && is_absolute_ && name == floor_)) {
        end = name;
      } else if (!is_parent) {
        *end++ = '/';
      } else if (name > floor_) {
        for (end = name - 1; end > floor_ && end[-1] != '/';) --end;
      } else {
        *end++ = '/';
        floor_ = end;
      }
    }
    end_ = end;
  }

  std::span<const Char> finish(bool keeps_final_slash) {
    if (end_ == start_) *end_++ = '.', *end_++ = '/';
    if (end_ > start_ + 1 && !(keeps_final_slash && ends_in_slash_)) --end_;
    return {start_, end_};
  }

 private:
  Char *start_, *end_;
  Char* floor_;  // What `..` cannot remove: the root, or other `..`s.
  bool has_begun_ = false, is_absolute_ = false, ends_in_slash_ = false;
};

template <typename Char>
String* normalize_as(Vm& vm, std::span<const Value> pieces, size_t room, bool keeps_final_slash) {
  Char small[1024];
  std::unique_ptr<Char[]> large = room > std::size(small) ? std::make_unique_for_overwrite<Char[]>(room) : nullptr;
  Normalizer<Char> normalizer(large ? large.get() : small);
  for (Value piece : pieces) piece.as_string()->flat_view().visit([&](auto units) { normalizer.append(units); });
  StringView path = normalizer.finish(keeps_final_slash);
  if (pieces.size() == 1 && pieces[0].as_string()->flat_view() == path) return pieces[0].as_string();
  return String::create(vm, path);
}

// Undefined if a piece is no string.
Result<Value> normalize(Vm& vm, std::span<const Value> pieces, bool keeps_final_slash) {
  size_t room = 2;
  bool is_wide = false;
  for (Value piece : pieces) {
    if (!piece.is_string()) return Value::undefined();
    StringView text = piece.as_string()->view(vm);
    room += text.length() + 1;
    is_wide |= text.is_wide();
  }
  if (room > String::kMaxLength) return vm.range_error("Invalid string length");
  return is_wide ? normalize_as<char16_t>(vm, pieces, room, keeps_final_slash)
                 : normalize_as<Latin1>(vm, pieces, room, keeps_final_slash);
}

// (pieces), a rest parameter.
Result<Value> join(Vm& vm, const Call& call) { return normalize(vm, call[0].as_object()->elements(), true); }

// The same from the last absolute piece on, and undefined if there is none.
Result<Value> resolve(Vm& vm, const Call& call) {
  std::span<const Value> pieces = call[0].as_object()->elements();
  for (size_t index = pieces.size(); index-- > 0 && pieces[index].is_string();) {
    StringView text = pieces[index].as_string()->view(vm);
    if (!text.empty() && text[0] == '/') return normalize(vm, pieces.subspan(index), false);
  }
  return Value::undefined();
}

constexpr PropertySpec kFunctions[]{method("join", join, 1), method("resolve", resolve, 1)};

}  // namespace

extern constexpr Binding kPathBinding = kFunctions;

}  // namespace retrace::host
