#include "host/modules/package_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "builtins/json.h"
#include "host/files.h"
#include "host/library.h"
#include "runtime/conversions.h"

namespace retrace::host {

namespace {

struct Target {
  enum class Kind : uint8_t { NoMatch, Excluded, Invalid, Found };

  Kind kind = Kind::NoMatch;
  std::string text{};  // If found, a path or a specifier. If invalid, the target as JSON.
};

bool has_forbidden_segment(std::string_view escaped) {
  std::string path = '/' + decode_url_path(escaped) + '/';
  for (char& character : path) character = character == '\\' ? '/' : static_cast<char>(std::tolower(character));
  return std::ranges::any_of(std::array{"/./", "/../", "/node_modules/"},
                             [&](const char* segment) { return path.find(segment) != std::string::npos; });
}

class Lookup {
 public:
  Lookup(Vm& vm, const MapQuery& query) : vm_(vm), query_(query), is_import_(query.request.starts_with('#')) {}

  // Gives nothing if the package does not offer it.
  Result<std::optional<std::string>> in_map(Value map) {
    Value target = TRY(choose_entry(map));
    Target found = target.is_empty() ? Target() : TRY(resolve(target));
    if (found.kind == Target::Kind::Invalid) {
      std::string subject = key_ == "." ? "main target " + found.text + " defined"
                                        : fmt::format("target {} defined for '{}'", found.text, key_);
      bool is_bare = !is_import_ && found.text.starts_with('"') && !found.text.starts_with("\"./");
      return fail("ERR_INVALID_PACKAGE_TARGET",
                  fmt::format("Invalid \"{}\" {} in the package config {}", field(), subject, manifest()),
                  is_bare ? "; targets must start with \"./\"" : "");
    }
    return found.kind == Target::Kind::Found ? std::optional(std::move(found.text)) : std::nullopt;
  }

  Thrown fail(std::string_view code, const std::string& message, std::string_view ending = "",
              Intrinsic type = Intrinsic::Error) const {
    std::string_view from = query_.importer.empty() ? "" : " imported from ";
    return throw_coded(vm_, code, fmt::format("{}{}{}{}", message, from, query_.importer, ending), type);
  }

 private:
  std::string_view field() const { return is_import_ ? "imports" : "exports"; }
  std::string manifest() const { return query_.package.manifest(); }
  std::string text_of(Value key_word) const {
    return PropertyKey::from_word(key_word).to_value(vm_).as_string()->view(vm_).to_utf8();
  }
  Value entry(Object* object, Value key_word) const {
    return object->ordinary_get_own(vm_, PropertyKey::from_word(key_word)).value;
  }
  Thrown bad_config(std::string_view why) const {
    return throw_coded(vm_, "ERR_INVALID_PACKAGE_CONFIG",
                       fmt::format("Invalid package config {}. {}", manifest(), why));
  }

  // The entry for the very request, or else for the longest pattern that fits it. Empty if there is none.
  Result<Value> choose_entry(Value map) {
    std::string_view request = query_.request;
    RootedValues keys(vm_);
    if (map.is_kind(CellKind::Object)) map.as_object()->ordinary_own_keys(vm_, keys);
    if (!is_import_) {
      auto subpaths = std::ranges::count_if(keys, [&](Value key) { return text_of(key).starts_with('.'); });
      if (subpaths == 0) return request == "." && map.is_cell() ? map : Value::empty();
      if (subpaths != std::ssize(keys)) return bad_config("\"exports\" mixes keys that start with '.' and others");
    }
    Value best;
    for (Value word : keys) {
      std::string key = text_of(word);
      size_t star = key.find('*');
      if (star == std::string::npos) {
        if (key != request || request.ends_with('/')) continue;
        key_ = key;
        match_.reset();
        return entry(map.as_object(), word);
      }
      std::string_view trailer = std::string_view(key).substr(star + 1);
      bool fits = request.size() >= key.size() && request.starts_with(std::string_view(key).substr(0, star)) &&
                  request.ends_with(trailer) && trailer.find('*') == std::string::npos;
      if (!fits || (match_ && std::pair(star, key.size()) <= std::pair(key_.find('*'), key_.size()))) continue;
      match_ = request.substr(star, request.size() - star - trailer.size());
      key_ = key;
      best = entry(map.as_object(), word);
    }
    return best;
  }

  bool holds(std::string_view condition) const {
    return condition == "default" || condition == "node" || condition == "module-sync" ||
           condition == (query_.via == Via::Import ? "import" : "require") ||
           std::ranges::find(query_.extra_conditions, condition) != query_.extra_conditions.end();
  }

  Result<Target> invalid(Value target) const {
    Value json = TRY(stringify_json(vm_, target, Value::undefined(), Value::undefined()));
    return Target{Target::Kind::Invalid, json.as_string()->view(vm_).to_utf8()};
  }

  Result<Target> resolve_text(Value target) const {
    std::string text = target.as_string()->view(vm_).to_utf8();
    bool is_path = text.starts_with("./");
    bool is_package = is_import_ && !text.starts_with("../") && !text.starts_with('/') && text.find(':') == text.npos;
    if (is_path ? has_forbidden_segment(text.substr(2)) : !is_package) return invalid(target);
    if (match_ && is_path && has_forbidden_segment(*match_)) {
      return fail("ERR_INVALID_MODULE_SPECIFIER",
                  fmt::format("Invalid module \"{}\" request is not a valid match in pattern \"{}\" for the \"{}\" "
                              "resolution of {}",
                              query_.request, key_, field(), manifest()),
                  "", Intrinsic::TypeError);
    }
    for (size_t star = 0; match_ && (star = text.find('*', star)) != std::string::npos; star += match_->size())
      text.replace(star, 1, *match_);
    return Target{Target::Kind::Found, is_path ? resolve_path(query_.package.folder, decode_url_path(text)) : text};
  }

  Result<Target> resolve(Value target) const {
    TRY(vm_.check_stack());
    if (target.is_string()) return resolve_text(target);
    if (target.is_null()) return Target{Target::Kind::Excluded};
    if (!target.is_object()) return invalid(target);
    if (const Array* choices = target.as_if<Array>()) {
      Target last{choices->length() == 0 ? Target::Kind::Excluded : Target::Kind::NoMatch};
      for (uint32_t index = 0; index < choices->length() && last.kind != Target::Kind::Found; ++index) {
        Target choice = TRY(resolve(choices->dense_element(index)));
        if (choice.kind != Target::Kind::NoMatch) last = std::move(choice);
      }
      return last;
    }
    RootedValues keys(vm_);
    target.as_object()->ordinary_own_keys(vm_, keys);
    for (Value word : keys) {
      if (PropertyKey::from_word(word).is_index()) return bad_config("\"exports\" cannot contain numeric keys");
      Target choice = holds(text_of(word)) ? TRY(resolve(entry(target.as_object(), word))) : Target();
      if (choice.kind != Target::Kind::NoMatch) return choice;
    }
    return Target();
  }

  Vm& vm_;
  const MapQuery& query_;
  const bool is_import_;
  std::string key_ = ".";
  std::optional<std::string_view> match_;  // What the star of the key stands for.
};

}  // namespace

Result<std::string> look_up_export(Vm& vm, const MapQuery& query) {
  Lookup lookup(vm, query);
  if (std::optional<std::string> path = TRY(lookup.in_map(query.package.exports))) return std::move(*path);
  std::string what = query.request == "."
                         ? "No \"exports\" main defined"
                         : fmt::format("Package subpath '{}' is not defined by \"exports\"", query.request);
  return lookup.fail("ERR_PACKAGE_PATH_NOT_EXPORTED", what + " in " + query.package.manifest());
}

Result<std::string> look_up_import(Vm& vm, const MapQuery& query) {
  Lookup lookup(vm, query);
  if (query.request == "#" || query.request.ends_with('/')) {
    return lookup.fail(
        "ERR_INVALID_MODULE_SPECIFIER",
        fmt::format("Invalid module \"{}\" is not a valid internal imports specifier name", query.request), "",
        Intrinsic::TypeError);
  }
  if (std::optional<std::string> target = TRY(lookup.in_map(query.package.imports))) return std::move(*target);
  std::string where = query.package.folder.empty() ? "" : " in package " + query.package.manifest();
  return lookup.fail("ERR_PACKAGE_IMPORT_NOT_DEFINED",
                     fmt::format("Package import specifier \"{}\" is not defined{}", query.request, where), "",
                     Intrinsic::TypeError);
}

}  // namespace retrace::host
