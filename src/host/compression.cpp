#include "host/compression.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <climits>

namespace retrace::host {

namespace {

using Input = std::span<const uint8_t>;
using Output = std::span<uint8_t>;

class Zlib : public Codec {
 protected:
  template <typename Step>
  int advance(Input& input, Output& output, Step step) {
    stream_.next_in = input.data(), stream_.avail_in = std::min<size_t>(input.size(), UINT_MAX);
    stream_.next_out = output.data(), stream_.avail_out = std::min<size_t>(output.size(), UINT_MAX);
    int status = step();
    input = input.subspan(stream_.next_in - input.data());
    output = output.subspan(stream_.next_out - output.data());
    return status;
  }

  State fail_with(int status, const char* message) {
    constexpr const char* kCodes[]{"Z_NEED_DICT", "", "", "Z_ERRNO", "Z_STREAM_ERROR", "Z_DATA_ERROR", "Z_MEM_ERROR"};
    return fail(status, kCodes[Z_NEED_DICT - status], stream_.msg != nullptr ? stream_.msg : message);
  }

  z_stream stream_{};
};

class Deflater final : public Zlib {
 public:
  ~Deflater() override { deflateEnd(&stream_); }

  bool start(CodecKind kind, const Parameters& parameters, Input dictionary) {
    int bits = parameters[0].second;
    bits = kind == CodecKind::Gzip ? bits + 16 : kind == CodecKind::DeflateRaw ? -std::max(bits, 9) : bits;
    if (deflateInit2(&stream_, parameters[1].second, Z_DEFLATED, bits, parameters[2].second, parameters[3].second) !=
        Z_OK)
      return false;
    return dictionary.empty() || kind == CodecKind::Gzip ||
           deflateSetDictionary(&stream_, dictionary.data(), dictionary.size()) == Z_OK;
  }

  State run(Input& input, Output& output, int flush) override {
    int status = advance(input, output, [&] { return deflate(&stream_, flush); });
    if (status == Z_STREAM_END) return State::Ended;
    if (status != Z_OK && status != Z_BUF_ERROR) return fail_with(status, "zlib error");
    return output.empty() ? State::WantsRoom : State::WantsInput;
  }

  void set_level(int level, int strategy) override {
    stream_.avail_in = stream_.avail_out = 0;
    deflateParams(&stream_, level, strategy);
  }
};

class Inflater final : public Zlib {
 public:
  ~Inflater() override { inflateEnd(&stream_); }

  bool start(CodecKind kind, const Parameters& parameters, Input dictionary) {
    dictionary_.assign(dictionary.begin(), dictionary.end());
    kind_ = kind;
    int bits = parameters[0].second;
    if (kind == CodecKind::InflateRaw) {
      return inflateInit2(&stream_, -(bits == 0 ? MAX_WBITS : bits)) == Z_OK &&
             (dictionary.empty() || use_dictionary());
    }
    return inflateInit2(&stream_, bits + (kind == CodecKind::Gunzip ? 16 : kind == CodecKind::Unzip ? 32 : 0)) == Z_OK;
  }

  State run(Input& input, Output& output, int flush) override {
    constexpr uint8_t kFirstOfGzip = 0x1f;
    if (kind_ == CodecKind::Unzip && !input.empty())
      kind_ = input[0] == kFirstOfGzip ? CodecKind::Gunzip : CodecKind::Inflate;
    for (;;) {
      int status = advance(input, output, [&] { return inflate(&stream_, flush); });
      if (status == Z_OK || status == Z_BUF_ERROR) return stall(output, flush == Z_FINISH);
      if (status == Z_STREAM_END) {
        // Another member of a gzip file may follow, or zeros as padding.
        if (kind_ != CodecKind::Gunzip || input.empty() || input[0] == 0) return State::Ended;
        inflateReset(&stream_);
      } else if (status != Z_NEED_DICT) {
        return fail_with(status, "zlib error");
      } else if (dictionary_.empty() || !use_dictionary()) {
        return fail_with(status, dictionary_.empty() ? "Missing dictionary" : "Bad dictionary");
      }
    }
  }

 private:
  bool use_dictionary() { return inflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size()) == Z_OK; }

  CodecKind kind_{};
  std::vector<uint8_t> dictionary_;
};

template <typename Step>
auto advance_brotli(Input& input, Output& output, Step step) {
  size_t input_size = input.size(), output_size = output.size();
  const uint8_t* next_in = input.data();
  uint8_t* next_out = output.data();
  auto result = step(&input_size, &next_in, &output_size, &next_out, nullptr);
  input = input.last(input_size), output = output.last(output_size);
  return result;
}

class BrotliEncoder final : public Codec {
 public:
  ~BrotliEncoder() override { BrotliEncoderDestroyInstance(state_); }

  bool start(CodecKind /*kind*/, const Parameters& parameters, Input /*dictionary*/) {
    return std::ranges::all_of(parameters, [&](auto parameter) {
      return BrotliEncoderSetParameter(state_, static_cast<BrotliEncoderParameter>(parameter.first), parameter.second);
    });
  }

  State run(Input& input, Output& output, int flush) override {
    auto operation = static_cast<BrotliEncoderOperation>(flush);
    if (BrotliEncoderIsFinished(state_) != 0) return State::Ended;
    if (!advance_brotli(input, output,
                        [&](auto... io) { return BrotliEncoderCompressStream(state_, operation, io...); })) {
      return fail(-1, "ERR_BROTLI_COMPRESSION_FAILED", "Compression failed");
    }
    if (BrotliEncoderIsFinished(state_) != 0) return State::Ended;
    return output.empty() ? State::WantsRoom : State::WantsInput;
  }

 private:
  BrotliEncoderState* state_ = BrotliEncoderCreateInstance(nullptr, nullptr, nullptr);
};

class BrotliDecoder final : public Codec {
 public:
  ~BrotliDecoder() override { BrotliDecoderDestroyInstance(state_); }

  bool start(CodecKind /*kind*/, const Parameters& parameters, Input /*dictionary*/) {
    return std::ranges::all_of(parameters, [&](auto parameter) {
      return BrotliDecoderSetParameter(state_, static_cast<BrotliDecoderParameter>(parameter.first), parameter.second);
    });
  }

  State run(Input& input, Output& output, int flush) override {
    auto result =
        advance_brotli(input, output, [&](auto... io) { return BrotliDecoderDecompressStream(state_, io...); });
    if (result == BROTLI_DECODER_RESULT_SUCCESS) return State::Ended;
    if (result != BROTLI_DECODER_RESULT_ERROR) return stall(output, flush == BROTLI_OPERATION_FINISH);
    BrotliDecoderErrorCode error = BrotliDecoderGetErrorCode(state_);
    return fail(error, code_of(error), "Decompression failed");
  }

 private:
  static const char* code_of(BrotliDecoderErrorCode error) {
#define ROW(prefix, name, number) \
  case number:                    \
    return "ERR_" #prefix #name;
    switch (static_cast<int>(error)) { BROTLI_DECODER_ERROR_CODES_LIST(ROW, ) }
#undef ROW
    return "";
  }

  BrotliDecoderState* state_ = BrotliDecoderCreateInstance(nullptr, nullptr, nullptr);
};

class Zstd : public Codec {
 protected:
  template <typename Step>
  static size_t advance(Input& input, Output& output, Step step) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    size_t result = step(&to, &from);
    input = input.subspan(from.pos), output = output.subspan(to.pos);
    return result;
  }

  static bool failed(size_t result) { return ZSTD_isError(result) != 0; }
  // JavaScript knows the names of the codes.
  State fail_with(size_t result) { return fail(ZSTD_getErrorCode(result), "", ZSTD_getErrorName(result)); }
};

class ZstdEncoder final : public Zstd {
 public:
  ~ZstdEncoder() override { ZSTD_freeCCtx(context_); }

  bool start(CodecKind /*kind*/, const Parameters& parameters, Input dictionary) {
    return std::ranges::none_of(parameters,
                                [&](auto parameter) {
                                  return failed(ZSTD_CCtx_setParameter(
                                      context_, static_cast<ZSTD_cParameter>(parameter.first), parameter.second));
                                }) &&
           !failed(ZSTD_CCtx_loadDictionary(context_, dictionary.data(), dictionary.size()));
  }

  State run(Input& input, Output& output, int flush) override {
    if (has_ended_ && input.empty()) return State::Ended;
    auto directive = static_cast<ZSTD_EndDirective>(flush);
    size_t left = advance(input, output, [&](auto... io) { return ZSTD_compressStream2(context_, io..., directive); });
    if (failed(left)) return fail_with(left);
    has_ended_ = left == 0 && directive == ZSTD_e_end;
    if (has_ended_) return State::Ended;
    return !input.empty() || (left > 0 && directive != ZSTD_e_continue) ? State::WantsRoom : State::WantsInput;
  }

 private:
  ZSTD_CCtx* context_ = ZSTD_createCCtx();
  bool has_ended_ = false;
};

class ZstdDecoder final : public Zstd {
 public:
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  bool start(CodecKind /*kind*/, const Parameters& parameters, Input dictionary) {
    return std::ranges::none_of(parameters,
                                [&](auto parameter) {
                                  return failed(ZSTD_DCtx_setParameter(
                                      context_, static_cast<ZSTD_dParameter>(parameter.first), parameter.second));
                                }) &&
           !failed(ZSTD_DCtx_loadDictionary(context_, dictionary.data(), dictionary.size()));
  }

  // A file may hold several frames.
  State run(Input& input, Output& output, int flush) override {
    while (!is_between_frames_ || !input.empty()) {
      size_t left = advance(input, output, [&](auto... io) { return ZSTD_decompressStream(context_, io...); });
      if (failed(left)) return fail_with(left);
      is_between_frames_ = left == 0;
      if (!is_between_frames_ && (input.empty() || output.empty())) return stall(output, flush == ZSTD_e_end);
    }
    return State::Ended;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
  bool is_between_frames_ = false;
};

}  // namespace

Codec::State Codec::stall(std::span<uint8_t> output, bool is_last) {
  if (output.empty()) return State::WantsRoom;
  return is_last ? fail(Z_BUF_ERROR, "Z_BUF_ERROR", "unexpected end of file") : State::WantsInput;
}

std::unique_ptr<Codec> Codec::create(CodecKind kind, const Parameters& parameters,
                                     std::span<const uint8_t> dictionary) {
  auto start = [&]<typename T>() -> std::unique_ptr<Codec> {
    auto codec = std::make_unique<T>();
    return codec->start(kind, parameters, dictionary) ? std::move(codec) : nullptr;
  };
  switch (kind) {
    case CodecKind::Deflate:
    case CodecKind::Gzip:
    case CodecKind::DeflateRaw:
      return start.operator()<Deflater>();
    case CodecKind::BrotliEncode:
      return start.operator()<BrotliEncoder>();
    case CodecKind::BrotliDecode:
      return start.operator()<BrotliDecoder>();
    case CodecKind::ZstdCompress:
      return start.operator()<ZstdEncoder>();
    case CodecKind::ZstdDecompress:
      return start.operator()<ZstdDecoder>();
    default:
      return start.operator()<Inflater>();
  }
}

}  // namespace retrace::host
