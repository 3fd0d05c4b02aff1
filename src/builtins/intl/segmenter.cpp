// https://tc39.es/ecma402/#segmenter-objects
//
// Programs that measure text segment a great many short strings. So a segmenter has one break iterator, which is turned
// to whichever text is asked about, and a Segments object owns nothing outside the heap.
#include <unicode/brkiter.h>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/option_bag.h"
#include "builtins/intl/service.h"
#include "builtins/intl/status.h"
#include "runtime/iteration.h"

namespace retrace {
namespace intl {

namespace {

// A Segments object, or an iterator over one.
struct Segments : IntlObject {
  ServiceObject* segmenter;
  String* input;
  Bytes* units;        // The input in UTF-16.
  uint64_t text_id;    // Counts the segmenter's texts.
  int64_t next_start;  // Of an iterator.
};

class Segmenter {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::SegmenterPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::require(vm, option_value, "Intl.Segmenter"));
    TRY(options.read_locale_matcher());
    locale_ = ResolvedLocale(vm, requested).base();
    granularity_ = TRY(options.choice("granularity", {"grapheme", "word", "sentence"}, "grapheme"));
    auto model = Cache::of(vm).get<icu::BreakIterator>("breaks " + locale_ + ' ' + std::string(granularity_), [&] {
      auto* create = granularity_ == "word"       ? icu::BreakIterator::createWordInstance
                     : granularity_ == "sentence" ? icu::BreakIterator::createSentenceInstance
                                                  : icu::BreakIterator::createCharacterInstance;
      return std::unique_ptr<icu::BreakIterator>(create(to_icu_locale(locale_), MustSucceed()));
    });
    breaks_.reset(model->clone());
    vm.note_external(kIteratorSize);
    return {};
  }

  void describe(Description& options) const {
    options.add("locale", locale_);
    options.add("granularity", granularity_);
  }

  uint64_t new_text_id() { return ++text_count_; }

  icu::BreakIterator& breaks_in(const Segments& segments) {
    if (std::exchange(current_text_id_, segments.text_id) != segments.text_id) {
      UText text = UTEXT_INITIALIZER;
      utext_openUChars(&text, segments.units->data<char16_t>(), segments.input->length(), MustSucceed());
      breaks_->setText(&text, MustSucceed());
      utext_close(&text);
    }
    return *breaks_;
  }

  // https://tc39.es/ecma402/#sec-createsegmentdataobject. The break iterator stands at `end`.
  Object* create_segment(Vm& vm, const Segments& segments, int32_t start, int32_t end) const {
    Description segment(vm);
    segment.add("segment", String::substring(vm, segments.input, start, end - start));
    segment.add_number("index", start);
    segment.add("input", segments.input);
    if (granularity_ == "word") segment.add_flag("isWordLike", breaks_->getRuleStatus() >= UBRK_WORD_NONE_LIMIT);
    return segment.object();
  }

 private:
  static constexpr size_t kIteratorSize = 2048;  // Roughly.

  std::string locale_;
  std::string_view granularity_;
  std::unique_ptr<icu::BreakIterator> breaks_;
  uint64_t text_count_ = 0, current_text_id_ = 0;
};

Segments* create_segments(Vm& vm, Intrinsic brand, ServiceObject* segmenter, String* input, Bytes* units,
                          uint64_t text_id) {
  auto* segments = vm.make<Segments>(brand);
  segments->brand = brand;
  segments->segmenter = segmenter;
  segments->input = input;
  segments->units = units;
  segments->text_id = text_id;
  return segments;
}

Result<Value> segment(Vm& vm, const Call& call) {
  Segmenter* segmenter = TRY(receiver_service<Segmenter>(vm, call));
  String* input = TRY(to_string(vm, call[0]));
  Bytes* units = Bytes::create(vm, input->length() * sizeof(char16_t));
  input->view(vm).copy_to(units->data<char16_t>());
  return create_segments(vm, Intrinsic::SegmentsPrototype, call.receiver().as<ServiceObject>(), input, units,
                         segmenter->new_text_id());
}

Result<Value> segments_containing(Vm& vm, const Call& call) {
  auto* segments = static_cast<Segments*>(TRY(branded_receiver(vm, call, Intrinsic::SegmentsPrototype)));
  double index = TRY(to_integer_or_infinity(vm, call[0]));
  if (index < 0 || index >= segments->input->length()) return Value::undefined();
  auto& segmenter = service_of<Segmenter>(segments->segmenter);
  icu::BreakIterator& breaks = segmenter.breaks_in(*segments);
  breaks.following(static_cast<int32_t>(index));
  int32_t start = breaks.previous();
  return segmenter.create_segment(vm, *segments, start, breaks.next());
}

Result<Value> segments_iterator(Vm& vm, const Call& call) {
  auto* segments = static_cast<Segments*>(TRY(branded_receiver(vm, call, Intrinsic::SegmentsPrototype)));
  return create_segments(vm, Intrinsic::SegmentIteratorPrototype, segments->segmenter, segments->input, segments->units,
                         segments->text_id);
}

Result<Value> iterator_next(Vm& vm, const Call& call) {
  auto* iterator = static_cast<Segments*>(TRY(branded_receiver(vm, call, Intrinsic::SegmentIteratorPrototype)));
  if (iterator->next_start == iterator->input->length()) return create_iterator_result(vm, Value::undefined(), true);
  auto& segmenter = service_of<Segmenter>(iterator->segmenter);
  icu::BreakIterator& breaks = segmenter.breaks_in(*iterator);
  auto start = static_cast<int32_t>(iterator->next_start);
  int32_t end = breaks.current() == start ? breaks.next() : breaks.following(start);
  iterator->next_start = end;
  return create_iterator_result(vm, segmenter.create_segment(vm, *iterator, start, end), false);
}

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<Segmenter>, 0),
    method("segment", segment, 1),
    to_string_tag("Intl.Segmenter"),
};

constexpr PropertySpec kSegmentsMethods[]{
    method("containing", segments_containing, 1),
    method(WellKnown::iterator, segments_iterator, 0),
};

constexpr PropertySpec kIteratorMethods[]{method("next", iterator_next, 0), to_string_tag("Segmenter String Iterator")};

}  // namespace

}  // namespace intl

constinit const ObjectSpec kSegmenterSpec = intl::constructor_spec<intl::Segmenter, intl::New::Required>("Segmenter");
constinit const ObjectSpec kSegmenterPrototypeSpec{.properties = intl::kMethods};
constinit const ObjectSpec kSegmentsPrototypeSpec{.properties = intl::kSegmentsMethods};
constinit const ObjectSpec kSegmentIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                                         .properties = intl::kIteratorMethods};

}  // namespace retrace
