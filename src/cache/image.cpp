#include "cache/image.h"

#include <algorithm>

#include "cache/bytecode_format.h"

namespace retrace::cache {

using bytecode::FunctionInfo;

namespace {

void renumber(FunctionInfo& function, std::vector<const FunctionInfo*>& all) {
  function.id = all.size();
  all.push_back(&function);
  for (const auto& inner : function.body->functions) renumber(*inner, all);
}

}  // namespace

std::vector<uint8_t> Image::build(std::span<Input> modules) {
  std::ranges::sort(modules, {}, &Input::name);
  std::vector<const FunctionInfo*> functions;
  for (Input& module : modules) renumber(*module.function, functions);

  Counts counts{static_cast<uint32_t>(modules.size()), static_cast<uint32_t>(functions.size())};
  std::vector<Module> rows(modules.size());
  std::vector<Range> bodies(functions.size());
  size_t start = sizeof(Counts) + rows.size() * sizeof(Module) + bodies.size() * sizeof(Range);
  Writer out;
  auto add = [&](auto write) {
    out.align(alignof(uint64_t));
    size_t offset = out.bytes().size();
    write();
    return Range{static_cast<uint32_t>(start + offset), static_cast<uint32_t>(out.bytes().size() - offset)};
  };
  for (size_t i = 0; i < rows.size(); ++i) rows[i].name = add([&] { out.append(bytes_of(modules[i].name)); });
  for (size_t i = 0; i < rows.size(); ++i) {
    size_t first = modules[i].function->id;
    size_t end = i + 1 < rows.size() ? modules[i + 1].function->id : functions.size();
    bytecode::CompileResult result{std::move(modules[i].function), nullptr, {}};
    rows[i].function = add([&] { write_top_level(out, result); });
    for (size_t id = first; id < end; ++id) bodies[id] = add([&] { write_body(out, *functions[id]->body); });
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].text = add([&] { out.append(bytes_of(modules[i].text)); });
    out('\0');
  }

  std::vector<uint8_t> image;
  for (ByteSpan part :
       {bytes_of(std::span(&counts, 1)), bytes_of(std::span(rows)), bytes_of(std::span(bodies)), out.bytes()}) {
    image.insert(image.end(), part.begin(), part.end());
  }
  return image;
}

std::optional<size_t> Image::find(std::string_view name) const {
  std::span all = modules();
  auto found = std::ranges::lower_bound(all, name, {}, [&](const Module& module) { return text_at(module.name); });
  if (found == all.end() || text_at(found->name) != name) return std::nullopt;
  return found - all.begin();
}

std::unique_ptr<FunctionInfo> Image::load_function(size_t module) const {
  return read_top_level(Reader(bytes_at(modules()[module].function))).function;
}

void Image::load_body(FunctionInfo& function) const {
  const auto* bodies = reinterpret_cast<const Range*>(modules().data() + size());
  read_body(Reader(bytes_at(bodies[function.id])), function);
}

}  // namespace retrace::cache
