#include "cache/key.h"
#include "cache/store.h"

#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "base/pages.h"
#include "cache/scope_format.h"

// The linker puts this at the start of whichever file it links the engine into.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const uint8_t __ehdr_start[];

namespace retrace::cache {

std::optional<BuildId> build_id() {
  const auto& file = *reinterpret_cast<const ElfW(Ehdr)*>(__ehdr_start);
  std::span segments(reinterpret_cast<const ElfW(Phdr)*>(__ehdr_start + file.e_phoff), file.e_phnum);
  auto first = std::ranges::find(segments, ElfW(Word){PT_LOAD}, &ElfW(Phdr)::p_type);
  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const uint8_t* notes = __ehdr_start + (segment.p_vaddr - first->p_vaddr);
    for (size_t offset = 0; offset < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + offset);
      size_t contents = round_up(offset + sizeof(note) + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID && std::memcmp(&note + 1, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0) {
        BuildId id{};
        std::copy_n(notes + contents, std::min<size_t>(note.n_descsz, id.size()), id.begin());
        return id;
      }
      offset = round_up(contents + note.n_descsz, segment.p_align);
    }
  }
  return std::nullopt;
}

Key::Key(const EngineKey& engine_key, const bytecode::CompileRequest& compile_request) : engine(engine_key) {
  Writer out;
  out(compile_request.kind, compile_request.parameters_end);
  if (compile_request.eval_site != nullptr) write_whole_site(out, *compile_request.eval_site);
  request.assign(out.bytes().begin(), out.bytes().end());
}

std::string Key::file_name(std::string_view text) const {
  static_assert(std::has_unique_object_representations_v<EngineKey>);
  uint64_t seed = XXH3_64bits_withSeed(request.data(), request.size(), XXH3_64bits(&engine, sizeof(engine)));
  // Hashing all of a huge text would take longer than comparing it, which follows anyway.
  if (constexpr size_t kEnd = 256 << 10; text.size() > 2 * kEnd) {
    seed = XXH3_64bits_withSeed(text.data(), kEnd, seed + text.size());
    text = text.substr(text.size() - kEnd);
  }
  XXH128_hash_t hash = XXH3_128bits_withSeed(text.data(), text.size(), seed);
  return Store::pack_name(hash.high64, hash.low64);
}

}  // namespace retrace::cache
