#include "cli/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/report/listing.h"
#include "cli/report/style.h"
#include "cli/text.h"

namespace retrace::cli::report {

namespace {

// These keep the page small, whatever the program.
constexpr size_t kMaxFunctions = 30, kMaxLoops = 30, kMaxRegExps = 10, kMaxTrees = 8, kMaxExits = 10, kMaxPlaces = 40;
constexpr size_t kMaxCallers = 5, kLongestPath = 200;

struct Label {
  std::string_view style, text;
};

constexpr Label kTiers[kTierCount]{{"interpreter", "interpreter"},
                                   {"trace", "trace"},
                                   {"function", "optimized"},
                                   {"baseline", "baseline"},
                                   {"regexp", "regexp"}};
constexpr std::string_view kKinds[]{"deoptimization", "invalidation", "abort", "cache rejection"};

struct Share {
  Label label;
  std::string_view advice;  // For when it is the largest.
  double time;
};

std::vector<Share> shares_of(const Profile& profile) {
  using enum Phase;
  auto sum = [&](auto... phases) { return (profile.phases[static_cast<size_t>(phases)] + ...); };
  return {
      {{"native", "Compiled code"},
       "The compilers have done their part, so look at the work that the hottest lines do.",
       sum(Native)},
      {{"interpreter", "Interpreting"},
       "That is code which ran too seldom to be compiled, or was not compiled yet, and the built-ins that it called.",
       sum(Interpreting)},
      {{"recording", "Recording"},
       "The engine was watching hot code in order to compile it.",
       sum(Recording, Profiling)},
      {{"compiling", "Compiling"},
       "With the cache, later runs start from this run's machine code.",
       sum(CompilingTraces, CompilingBaseline, CompilingFunctions, CompilingRegExps)},
      {{"collecting", "Collecting garbage"}, "Make fewer objects, or keep fewer of them alive.", sum(Collecting)},
      {{"parsing", "Parsing"}, "With the cache, later runs parse only what is new.", sum(Parsing)},
      {{"cache", "Loading the cache"}, "That takes the place of parsing and compiling.", sum(Loading, Binding)},
      {{"baseline", "Saving the cache"}, "A run that compiles nothing new saves nothing.", sum(Saving)},
      {{"waiting", "Waiting"},
       "The program was not running: it waited for timers, input, output, other processes or a free core.",
       profile.waiting},
  };
}

std::string percent(double part, double whole) { return fmt::format("{:.1f}%", 100 * part / whole); }

std::string render_key(Label label) { return fmt::format("<span class=\"key {}\">{}</span>", label.style, label.text); }

std::string render_segment(Label label, double fraction) {
  if (fraction <= 0) return "";
  return fmt::format("<i class={} title=\"{}\" style=\"width:{:.1f}%\"></i>", label.style, label.text, 100 * fraction);
}

// Keeps the `limit` heaviest, in order. Gives how many that leaves out.
template <typename T>
size_t keep_heaviest(std::vector<T>& items, size_t limit, auto weight) {
  std::ranges::stable_sort(items, std::greater(), weight);
  size_t excess = items.size() - std::min(items.size(), limit);
  items.erase(items.end() - static_cast<ptrdiff_t>(excess), items.end());
  return excess;
}

std::string render_omission(size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("<p class=note>Not shown: {}.</p>", counted(count, noun));
}

uint64_t count_of(const ExitProfile& exit) { return exit.taken + (exit.branch != nullptr ? exit.branch->entries : 0); }

std::string sampled_time(const UnitProfile& trace) { return trace.time > 0 ? ", " + format_time(trace.time) : ""; }

double time_of_tree(const UnitProfile* trace) {
  double time = trace->time;
  for (const auto& [number, exit] : trace->exits) time += exit.branch != nullptr ? time_of_tree(exit.branch) : 0;
  return time;
}

std::string render_document(std::string_view title, std::string_view body) {
  return fmt::format(
      "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<meta name=viewport content=\"width=device-width\">\n<title>{} · "
      "Retrace</title>\n<style>{}</style>\n{}</html>\n",
      title, kStyle, body);
}

class Page {
 public:
  Page(const Run& run, const Profile& profile) : run_(run), profile_(profile), shares_(shares_of(profile)) {
    for (const Share& share : shares_) total_ += share.time;
    for (const auto& [key, function] : profile.functions) {
      if (function.time > 0) functions_.push_back(&function);
      for (const auto& [header, loop] : function.loops) loops_.push_back(&loop);
    }
    omitted_functions_ = keep_heaviest(functions_, kMaxFunctions, &Stretch::time);
    omitted_loops_ = keep_heaviest(loops_, kMaxLoops, &Stretch::time);
  }

  std::string render() const {
    std::string title = short_path(run_.program);
    return render_document(
        title, fmt::format("<h1>{}</h1>\n<nav><a href=#time>Time</a><a href=#functions>Functions</a>"
                           "<a href=#loops>Loops</a><a href=#setbacks>Setbacks</a></nav>\n{}{}{}{}{}{}"
                           "<footer>Retrace " RETRACE_VERSION ". The times of functions, loops and lines are estimated "
                           "from {}.</footer>\n",
                           title, verdict(), phases(), functions(), loops(), regexps(), setbacks(),
                           counted(profile_.sample_count, "sample")));
  }

 private:
  std::string share_of_running(double time) const { return percent(time, total_ - profile_.waiting); }

  std::string short_path(std::string_view path) const {
    constexpr std::string_view kPackages = "node_modules/";
    if (path.starts_with("file://")) path.remove_prefix(std::string_view("file://").size());
    if (!run_.directory.empty() && path.starts_with(run_.directory + '/'))
      path.remove_prefix(run_.directory.size() + 1);
    if (size_t package = path.rfind(kPackages); package != path.npos) path.remove_prefix(package + kPackages.size());
    return escape(Excerpt(path, path.size(), kLongestPath).before);
  }

  std::string where(Place place) const {
    return fmt::format("<bdi>{}{}:{}</bdi>", place.file->is_built_in ? "built-in " : "", short_path(place.file->name),
                       format_line(place));
  }

  std::string quote(std::string_view lead, Place place) const {
    if (place.file == nullptr) return "";
    return fmt::format("<small>{}{}</small>{}", lead, where(place), render_snippet(place));
  }

  std::string verdict() const {
    const Share& largest = *std::ranges::max_element(shares_, {}, &Share::time);
    std::string hottest;
    if (!functions_.empty()) {
      const FunctionProfile& function = *functions_.front();
      hottest = fmt::format(" The hottest function is <b><bdi>{}</bdi></b>, at {}, with {} of the running time{}.",
                            escape(function.name), where(function.start), share_of_running(function.time),
                            2 * function.runtime_time > function.time ? ", mostly in built-ins and the runtime" : "");
    }
    return fmt::format("<p class=\"verdict {}\"><b>{}</b> took {} of <b>{}</b>. {}{}</p>\n", largest.label.style,
                       largest.label.text, percent(largest.time, total_), format_time(total_), largest.advice, hottest);
  }

  std::string phases() const {
    std::string bar, list;
    for (const Share& share : shares_) {
      bar += render_segment(share.label, share.time / total_);
      list += fmt::format("<li>{}<span class=number>{}</span><span class=number>{}</span></li>\n",
                          render_key(share.label), format_time(share.time), percent(share.time, total_));
    }
    auto loaded = static_cast<size_t>(std::ranges::count(profile_.units, true, &UnitProfile::is_from_cache));
    return fmt::format(
        "<section id=time><h2>Where the time went</h2><p class=note>Ended: {}. Traces and functions: {} compiled, {}."
        "</p><div class=\"bar wide\">{}</div><ul class=phases>{}</ul></section>\n",
        run_.ending, format_count(profile_.units.size() - loaded),
        run_.has_cache ? format_count(loaded) + " loaded from the cache" : "with the cache off", bar, list);
  }

  // `hottest` is the time that fills the bar.
  std::string stretch(const Stretch& own, double hottest, bool is_open, std::string notes,
                      std::string_view more) const {
    std::string bar, split;
    for (size_t tier = 0; tier < kTierCount; ++tier) {
      if (own.by_tier[tier] <= 0) continue;
      bar += render_segment(kTiers[tier], own.by_tier[tier] / hottest);
      split +=
          render_key({kTiers[tier].style, fmt::format("{} {}", kTiers[tier].text, format_time(own.by_tier[tier]))});
      split += ' ';
    }
    // Only a loop that has a tree is listed without a sample.
    size_t main_tier =
        own.time > 0 ? std::ranges::max_element(own.by_tier) - own.by_tier.begin() : static_cast<size_t>(Tier::Trace);
    return fmt::format(
        "<details{}><summary><span><b><bdi>{}</bdi></b> <small>{}</small></span>{}<span class=bar>{}</span>"
        "<span class=number>{}</span><span class=number>{}</span></summary><p class=note>{}{}</p>{}{}</details>\n",
        is_open ? " open" : "", escape(own.name), where(own.start), render_key(kTiers[main_tier]), bar,
        format_time(own.time), share_of_running(own.time), split, notes,
        own.start.file->is_built_in ? "" : render_listing(own), more);
  }

  std::string functions() const {
    std::string html =
        "<section id=functions><h2>Hottest functions</h2><p class=note>Each has the time of its own lines, and of "
        "the built-ins that they call. Percentages leave out the waiting.</p>\n";
    for (const FunctionProfile* function : functions_) {
      std::string notes;
      if (function->runtime_time > 0)
        notes += fmt::format("At least {} in built-ins and the runtime. ", format_time(function->runtime_time));
      if (function->inlined_time > 0)
        notes += fmt::format("{} inlined in callers. ", format_time(function->inlined_time));
      if (function->loads > 0) notes += "Loaded from the cache. ";
      if (function->compilations > 0)
        notes +=
            function->compilations == 1 ? "Compiled once." : fmt::format("Compiled {} times.", function->compilations);
      html += stretch(*function, functions_.front()->time, function == functions_.front(), notes, "");
    }
    if (functions_.empty()) html += "<p>No function ran for long enough to be seen.</p>";
    html += render_omission(omitted_functions_, "cooler function");
    if (profile_.library_time > 0) {
      html += fmt::format("<p class=note>Start-up, the event loop and Node's modules took another {}.</p>",
                          format_time(profile_.library_time));
    }
    return html + "</section>\n";
  }

  std::string branches(const UnitProfile& trace, const File* home) const {
    std::vector<const ExitProfile*> exits;
    for (const auto& [number, exit] : trace.exits) {
      if (exit.cause != ExitCause::Routine) exits.push_back(&exit);
    }
    size_t omitted = keep_heaviest(exits, kMaxExits, [](const ExitProfile* exit) { return count_of(*exit); });
    std::string html;
    for (const ExitProfile* exit : exits) {
      const UnitProfile* branch = exit->branch;
      html += fmt::format("<li><span class=\"node {}\"><b>{}×</b> to {}</span> ",
                          branch != nullptr ? "trace" : "interpreter", format_count(count_of(*exit)),
                          branch != nullptr ? "a branch" + sampled_time(*branch) : "the interpreter");
      if (exit->explanation == nullptr) {
        html += "In a function that did not run";
      } else {
        html += fmt::format("<span title=\"{}\">{}</span> <small>{}</small>{}", exit->explanation->detail,
                            exit->explanation->title,
                            exit->place.file == home ? "line " + format_line(exit->place) : where(exit->place),
                            render_snippet(exit->place));
      }
      html += (branch != nullptr ? branches(*branch, home) : "") + "</li>\n";
    }
    if (omitted > 0) html += fmt::format("<li><small>{}</small></li>", counted(omitted, "rarer exit"));
    return html.empty() ? "" : "<ul>" + html + "</ul>";
  }

  std::string trees(const LoopProfile& loop) const {
    std::vector<const UnitProfile*> roots = loop.trees;
    size_t omitted = keep_heaviest(roots, kMaxTrees, time_of_tree);
    std::string html;
    for (size_t number = 1; const UnitProfile* root : loop.trees) {
      if (std::ranges::count(roots, root) != 0) {
        html += fmt::format(
            "<div class=tree><span class=\"node trace\"><b>Tree {}</b>{}</span> <small>{}, {}{}</small>{}</div>\n",
            number, sampled_time(*root), counted(root->size, "byte"),
            root->is_from_cache ? "from the cache" : "compiled in this run",
            root->is_merged ? ", merged from an earlier tree and its branches" : "", branches(*root, loop.start.file));
      }
      ++number;
    }
    return html + render_omission(omitted, "cooler tree");
  }

  std::string callers(const LoopProfile& loop) const {
    std::vector<std::pair<Place, double>> places(loop.callers.begin(), loop.callers.end());
    keep_heaviest(places, kMaxCallers, &std::pair<Place, double>::second);
    std::string html;
    for (auto [place, time] : places)
      html += fmt::format("<li><span class=number>{}</span><div>{}</div></li>\n", format_time(time),
                          quote("Called at ", place));
    return html.empty() ? "" : "<ul class=places>" + html + "</ul>";
  }

  std::string loops() const {
    std::string html =
        "<section id=loops><h2>Hottest loops</h2><p class=note>Each has the time of its lines and of what they call, "
        "less that of inner loops. A tree starts as one path through the loop. An exit leads off that path, and one "
        "that is taken often grows a branch.</p>\n";
    for (const LoopProfile* loop : loops_)
      html += stretch(*loop, loops_.front()->time, loop == loops_.front(), "", callers(*loop) + trees(*loop));
    if (loops_.empty()) html += "<p>No loop ran for long enough to be seen.</p>";
    return html + render_omission(omitted_loops_, "cooler loop") + "</section>\n";
  }

  std::string regexps() const {
    std::vector<std::pair<std::string, double>> hottest(profile_.regexps.begin(), profile_.regexps.end());
    std::erase_if(hottest, [](const auto& entry) { return entry.second <= 0; });
    keep_heaviest(hottest, kMaxRegExps, &std::pair<std::string, double>::second);
    std::string html;
    for (const auto& [pattern, time] : hottest) {
      html +=
          fmt::format("<div class=row><code>{}</code><span class=number>{}</span><span class=number>{}</span></div>\n",
                      escape(pattern), format_time(time), share_of_running(time));
    }
    return html.empty() ? "" : "<section id=regexps><h2>Hottest regular expressions</h2>" + html + "</section>\n";
  }

  std::string incident(const Incident& own, uint64_t count) const {
    return fmt::format("<li><span class=number>{}×</span><div>{}{}</div></li>\n", format_count(count),
                       quote("", own.place), quote("Changed at ", own.culprit));
  }

  std::string setbacks() const {
    struct Group {
      const Explanation* explanation;
      std::vector<std::pair<Incident, uint64_t>> incidents;
      uint64_t count = 0;
    };
    std::vector<Group> groups;
    for (const auto& [explanation, incidents] : profile_.setbacks) {
      Group& group = groups.emplace_back(Group{explanation, {incidents.begin(), incidents.end()}});
      for (const auto& [own, count] : incidents) group.count += count;
    }
    std::ranges::stable_sort(groups, {},
                             [](const Group& group) { return std::pair(group.explanation->kind, ~group.count); });

    std::string html =
        "<section id=setbacks><h2>Setbacks</h2><p class=note>Where compiled code guessed wrong and fell back to the "
        "interpreter, was thrown away, or could not be made or loaded. A few are normal. They matter in a hot "
        "function that stays in the interpreter, or is compiled many times.</p>\n";
    for (Group& group : groups) {
      size_t omitted = keep_heaviest(group.incidents, kMaxPlaces, &std::pair<Incident, uint64_t>::second);
      html += fmt::format(
          "<details class=setback{}><summary><b>{}</b><small>{}</small><span class=number>{}×</span></summary>"
          "<p>{}</p><ul class=places>",
          &group == groups.data() && group.incidents.size() <= kMaxExits ? " open" : "", group.explanation->title,
          kKinds[static_cast<size_t>(group.explanation->kind)], format_count(group.count), group.explanation->detail);
      for (const auto& [own, count] : group.incidents) html += incident(own, count);
      html += "</ul>" + render_omission(omitted, "rarer place") + "</details>\n";
    }
    return html + (groups.empty() ? "<p>There were none.</p>" : "") + "</section>\n";
  }

  const Run& run_;
  const Profile& profile_;
  const std::vector<Share> shares_;
  double total_ = 0;
  std::vector<const FunctionProfile*> functions_;
  std::vector<const LoopProfile*> loops_;
  size_t omitted_functions_ = 0, omitted_loops_ = 0;
};

}  // namespace

std::string render_page(const Run& run, const Profile& profile) { return Page(run, profile).render(); }

std::string unfinished_page() {
  return render_document("No report", "<h1>No report</h1><p>The program is still running, or was killed.</p>");
}

}  // namespace retrace::cli::report
