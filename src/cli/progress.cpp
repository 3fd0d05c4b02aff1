#include "cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "cli/text.h"
#include "host/output.h"
#include "runtime/code.h"

namespace retrace::cli {

namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kRedrawInterval{100};

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void Progress::on_prepared(Code& code) {
  functions_ += code.source->load_built_body == nullptr ? 1 : 0;
  if (!is_saving_) draw_if_due("running");
}

void Progress::on_sweep(const gc::Marker& /*marker*/) {
  if (!is_saving_) draw_if_due("running");
}

void Progress::on_installed(const CompiledCode& code) {
  compiled_ += code.is_from_cache ? 0 : 1;
  if (!is_saving_) draw_if_due("running");
}

void Progress::on_saving(size_t done, size_t total) {
  std::string stage = fmt::format("saving {} of {} sources", done + 1, total);
  std::exchange(is_saving_, true) ? draw_if_due(stage) : draw(stage);
}

void Progress::on_output(int descriptor, std::string_view text) {
  if ((descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) || isatty(descriptor) == 0) return;
  erase();
  is_line_taken_ = !text.ends_with('\n');
}

void Progress::erase() {
  if (std::exchange(is_drawn_, false)) host::write_all(STDERR_FILENO, kEraseLine);
}

void Progress::finish() {
  erase();
  host::write_all(STDERR_FILENO, fmt::format("{}Warmed: {}\n", is_line_taken_ ? "\n" : "", tally()));
}

std::string Progress::tally() const {
  return fmt::format("{} run, {}, {:.1f} s", counted(functions_, "function"), counted(compiled_, "compilation"),
                     std::chrono::duration<double>(Clock::now() - start_).count());
}

// A line that wrapped could not be erased.
void Progress::draw(std::string_view stage) {
  drawn_at_ = Clock::now();
  if (is_line_taken_) return;
  std::string line = fmt::format("Warming, {}: {}", stage, tally()).substr(0, terminal_width() - 1);
  is_drawn_ = host::write_all(STDERR_FILENO, fmt::format("{}{}\r", kEraseLine, line));
}

void Progress::draw_if_due(std::string_view stage) {
  if (Clock::now() - drawn_at_ >= kRedrawInterval) draw(stage);
}

}  // namespace retrace::cli
