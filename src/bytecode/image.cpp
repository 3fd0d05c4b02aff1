#include "bytecode/image.h"

#include <algorithm>

#include "bytecode/format.h"

namespace retrace::bytecode {

namespace {

void renumber(FunctionInfo& function, uint64_t first_id, std::vector<const FunctionInfo*>& all) {
  function.id = first_id + all.size();
  all.push_back(&function);
  for (const auto& inner : function.body->functions) renumber(*inner, first_id, all);
}

}  // namespace

std::vector<uint8_t> Image::build(std::span<Input> modules, uint64_t first_id) {
  std::ranges::sort(modules, {}, &Input::name);
  std::vector<const FunctionInfo*> functions;
  for (Input& module : modules) renumber(*module.compiled.function, first_id, functions);

  Counts counts{static_cast<uint32_t>(modules.size()), static_cast<uint32_t>(functions.size()), first_id};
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
    size_t first = modules[i].compiled.function->id - first_id;
    size_t end = i + 1 < rows.size() ? modules[i + 1].compiled.function->id - first_id : functions.size();
    rows[i].function = add([&] { write_top_level(out, modules[i].compiled); });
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

CompileResult Image::load(size_t module) const { return read_top_level(Reader(bytes_at(modules()[module].function))); }

void Image::load_body(FunctionInfo& function) const {
  if (function.body != nullptr) return;
  const auto* bodies = reinterpret_cast<const Range*>(modules().data() + size());
  read_body(Reader(bytes_at(bodies[function.id - counts().first_id])), function);
}

}  // namespace retrace::bytecode
