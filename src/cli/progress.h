// What `retrace warm` shows on a terminal: one line that is redrawn as the work goes on, and a summary at the end. The
// line gives way to whatever the program prints.
#pragma once

#include <chrono>
#include <string>

#include "runtime/observer.h"

namespace retrace::cli {

class Progress final : public Observer {
 public:
  Progress() { draw("running"); }

  void on_prepared(Code& code) override;
  void on_sweep(const gc::Marker& marker) override;
  void on_installed(const CompiledCode& code) override;
  void on_saving(size_t done, size_t total) override;
  void on_output(int descriptor, std::string_view text) override;

  void erase();
  void finish();  // Once the cache is written.

 private:
  using Clock = std::chrono::steady_clock;

  std::string tally() const;
  void draw(std::string_view stage);
  void draw_if_due(std::string_view stage);

  const Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_at_;
  size_t functions_ = 0, compiled_ = 0;
  bool is_saving_ = false;
  bool is_drawn_ = false;
  bool is_line_taken_ = false;  // The program has left one unfinished, or may have.
};

}  // namespace retrace::cli
