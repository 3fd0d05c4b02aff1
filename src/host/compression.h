// zlib, Brotli and Zstandard behind one interface.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace retrace::host {

// The numbers are those of `zlib.constants`.
enum class CodecKind : uint8_t {
  Deflate = 1,
  Inflate,
  Gzip,
  Gunzip,
  DeflateRaw,
  InflateRaw,
  Unzip,
  BrotliDecode,
  BrotliEncode,
  ZstdCompress,
  ZstdDecompress,
};

class Codec {
 public:
  enum class State : uint8_t { WantsInput, WantsRoom, Ended, Failed };
  struct Failure {
    int number;
    std::string code;
    const char* message;
  };
  // For zlib, the keys 0 to 3 are the window's bits, the level, the memory level and the strategy.
  using Parameters = std::vector<std::pair<int, int>>;

  // Null if the library refuses a parameter.
  static std::unique_ptr<Codec> create(CodecKind kind, const Parameters& parameters,
                                       std::span<const uint8_t> dictionary);
  virtual ~Codec() = default;

  // Removes from the front of each span what it has read or written. `flush` is one of the library's own constants.
  virtual State run(std::span<const uint8_t>& input, std::span<uint8_t>& output, int flush) = 0;
  virtual void set_level(int /*level*/, int /*strategy*/) {}  // Right after a flush.

  Failure failure{};

 protected:
  State fail(int number, std::string code, const char* message) {
    failure = {number, std::move(code), message};
    return State::Failed;
  }
  // For a decoder that has run out of something.
  State stall(std::span<uint8_t> output, bool is_last);
};

}  // namespace retrace::host
