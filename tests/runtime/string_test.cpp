// Strings made by any sequence of operations hold what a plain model says that they hold.
#include "runtime/string.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <string>
#include <vector>

#include "api/engine.h"
#include "runtime/string_search.h"

namespace retrace {
namespace {

size_t below(size_t limit) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, limit)); }

std::u16string any_text(size_t max_length, std::u16string_view alphabet) {
  std::u16string text(below(max_length + 1), u'\0');
  for (char16_t& unit : text) unit = alphabet[below(alphabet.size())];
  return text;
}

StringView view_of(const std::u16string& text) { return std::span<const char16_t>(text); }

// Not inlined, so that its locals lie below the engine's stack base.
[[gnu::noinline]] void check_random_operations(Vm& vm) {
  RootedValues strings(vm);
  std::vector<std::u16string> models;
  auto add = [&](String* text, std::u16string model) {
    strings.push_back(text);
    models.push_back(std::move(model));
  };
  std::u16string_view alphabet = below(3) == 0 ? u"0123456789abcdé€" : u"0123456789abcdé";
  for (size_t max_length : {1, 3, 30, 300}) {
    std::u16string model = any_text(max_length, alphabet);
    add(String::create(vm, view_of(model)), model);
  }

  for (int step = 0; step < 120; ++step) {
    // Mostly the newest string and a short one, as in a loop that appends.
    size_t first = below(5) != 0 ? models.size() - 1 : below(models.size());
    size_t second = below(below(5) != 0 ? 4 : models.size());
    String* text = strings[first].as_string();
    const std::u16string& model = models[first];
    size_t operation = model.size() > 5000 ? 0 : below(16);
    if (operation == 0) {
      size_t start = below(model.size() + 1);
      size_t length = below(model.size() - start + 1);
      add(String::substring(vm, text, start, length), model.substr(start, length));
    } else if (operation == 1) {
      RC_ASSERT(text->view(vm) == view_of(model));
    } else if (operation == 2) {
      PropertyKey key = PropertyKey::from_string(vm, text);
      RC_ASSERT(key == PropertyKey::from_string(vm, vm.intern(view_of(model))));
    } else if (operation == 3) {
      add(String::concat(vm, strings[second].as_string(), text).value(), models[second] + model);
    } else if (operation == 4) {
      StringBuilder builder(vm);
      builder.append(strings[second].as_string());
      builder.append(text);
      add(builder.finish().value(), models[second] + model);
    } else {
      add(String::concat(vm, text, strings[second].as_string()).value(), model + models[second]);
    }
  }

  vm.collect(gc::Collection::Full);
  for (size_t index = 0; index < models.size(); ++index) {
    String* text = strings[index].as_string();
    RC_ASSERT(text->view(vm) == view_of(models[index]));
    RC_ASSERT(text->hash(vm) == vm.intern(view_of(models[index]))->atom_hash());
  }
}

TEST(String, OperationsMatchTheModel) {
  Engine engine({}, __builtin_frame_address(0));
  EXPECT_TRUE(rc::check([&] { check_random_operations(engine.vm()); }));
}

TEST(String, AppendingBetweenReadsSeldomMovesTheCharacters) {
  Engine engine({}, __builtin_frame_address(0));
  Vm& vm = engine.vm();
  for (size_t piece_length : {1, 400}) {
    String* piece = String::create(vm, std::string_view(std::string(piece_length, 'x')));
    String* text = String::create(vm, std::string_view(std::string(2000, 'y')));
    size_t moved = 0;
    for (int step = 0; step < 10'000; ++step) {
      const void* before = text->view(vm).data();
      text = String::concat(vm, text, piece).value();
      if (text->view(vm).data() != before) moved += text->length();
    }
    EXPECT_LE(moved, 3 * text->length());
  }
}

TEST(String, ConstantsAreFoundByInterning) {
  Engine engine({}, __builtin_frame_address(0));
  Vm& vm = engine.vm();
  for (const String& constant : kStaticNames.atoms) {
    EXPECT_EQ(vm.intern(view_of(constant.flat_view().to_utf16())), &constant);
  }
  EXPECT_EQ(vm.intern(""), String::empty_string());
  EXPECT_EQ(vm.intern("x"), String::from_code_unit(vm, u'x'));
  EXPECT_EQ(vm.key("7"), PropertyKey::from_index(7));
  EXPECT_EQ(vm.key("4294967294"), PropertyKey::from_index(PropertyKey::kMaxIndex));
  EXPECT_TRUE(vm.key("4294967295").is_name());
  EXPECT_TRUE(vm.key("07").is_name());
}

TEST(String, Wtf8RoundTrips) {
  Engine engine({}, __builtin_frame_address(0));
  EXPECT_TRUE(rc::check([&] {
    std::u16string model = any_text(12, u"aé€\xd7ff\xd83d\xde00");
    RC_ASSERT(String::from_utf8(engine.vm(), view_of(model).to_wtf8())->flat_view() == view_of(model));
  }));
}

TEST(StringSearch, AgreesWithTheStandardLibrary) {
  EXPECT_TRUE(rc::check([] {
    // Long runs of one letter make the false starts that change the algorithm.
    constexpr std::u16string_view kAlphabet = u"aaaaaaaaaaaaaaab";
    std::u16string text = any_text(1500, kAlphabet);
    std::u16string pattern = any_text(60, kAlphabet);
    std::string narrow_text(text.begin(), text.end());
    std::string narrow_pattern(pattern.begin(), pattern.end());
    size_t from = below(text.size() + 1);
    for (StringView haystack : {view_of(text), StringView(narrow_text)}) {
      for (StringView needle : {view_of(pattern), StringView(narrow_pattern)}) {
        RC_ASSERT(find_substring(haystack, needle, from) == static_cast<int32_t>(text.find(pattern, from)));
        RC_ASSERT(find_last_substring(haystack, needle, from) == static_cast<int32_t>(text.rfind(pattern, from)));
      }
    }
  }));
}

}  // namespace
}  // namespace retrace
