// `perf script` prints a line for each sample, of which any column but the address may be missing:
//
//   demo 4242 [001] 81.25: 250000 cpu-clock:u:   55d0c1a4b190 mix+0x10 (/src/demo)
//
// With call graphs the place is on the next line instead, followed by those of its callers. With
// --show-mmap-events there are also lines that say where each file was mapped.
#include <llvm/ADT/StringExtras.h>

#include "input/text/text.h"
#include "profile/mappings.h"
#include "profile/perf.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

using input::is_decimal;
using input::take_word;
using llvm::StringRef;

/// These are the columns before the place.
struct SampleHeading {
  std::uint32_t process = 0;
  double weight = 1;
  StringRef event;
};

struct Place {
  std::uint64_t address = 0;
  StringRef symbol;
  std::optional<std::uint64_t> symbol_offset;
  StringRef path;
};

std::optional<Place> place_in(StringRef text) {
  Place place;
  if (take_word(text).getAsInteger(16, place.address)) return std::nullopt;
  if (!text.consume_back(" (deleted))")) text.consume_back(")");
  const std::size_t open = std::min({text.rfind("(/"), text.rfind("(["), text.rfind("(inlined")});
  if (open == StringRef::npos) return std::nullopt;
  place.path = text.substr(open + 1);
  place.symbol = text.take_front(open).rtrim();
  if (const auto [name, digits] = place.symbol.rsplit("+0x"); input::is_hex(digits)) {
    place.symbol = name;
    digits.getAsInteger(16, place.symbol_offset.emplace());
  }
  if (place.symbol == "[unknown]") place.symbol = "";
  return place;
}

/// Removes the heading from the line. It ends with the last of the time and the event, which both
/// end in a colon. A command's name may hold blanks, so the columns are told by their looks.
SampleHeading take_heading(StringRef& line) {
  SampleHeading heading;
  bool has_process = false;
  StringRef previous;
  for (StringRef rest = line; !rest.empty() && heading.event.empty();) {
    const StringRef word = take_word(rest);
    const bool is_time = word.ends_with(":") && is_decimal(word.split('.').first);
    if (is_time || word.starts_with("[")) has_process = true;
    if (word.ends_with(":") && !is_time) {
      heading.event = word;
      if (has_process && is_decimal(previous)) previous.getAsDouble(heading.weight);
    } else if (!has_process && !is_time) {
      if (std::uint32_t process = 0; !word.split('/').first.getAsInteger(10, process))
        heading.process = process;
    }
    if (word.ends_with(":")) line = rest;
    if (word.contains('(')) break;
    previous = word;
  }
  return heading;
}

class PerfScriptReader {
 public:
  explicit PerfScriptReader(const input::Text& text) : text_(text) {}

  Profile read() && {
    unsigned previous = 0;
    for (const input::Line& line : text_.lines) {
      // An empty line ends a call graph.
      if (line.number != std::exchange(previous, line.number) + 1) in_graph_ = false;
      read_line(line);
    }
    if (events_.empty())
      fail(
          "{}: not a recording, a perf.data, or what perf script prints with the fields ip and dso",
          text_.name);
    const auto most = std::ranges::max_element(
        events_, {}, [](const auto& event) { return event.second.samples; });
    if (unreadable_ > 0)
      warn("{}",
           text_.message(first_unreadable_,
                         fmt::format("{} lines are not samples, and are left out", unreadable_)));
    Profile profile = std::move(most->second.profile);
    profile.name = text_.name;
    profile.unit = "samples";
    return profile;
  }

 private:
  struct Event {
    Profile profile;
    std::size_t samples = 0;
  };

  void read_line(const input::Line& line) {
    StringRef rest = line.text;
    if (rest.starts_with("#")) return;
    if (rest.contains("PERF_RECORD_")) return read_mapping(rest.split("PERF_RECORD_MMAP").second);
    if (in_graph_ && llvm::isSpace(rest[0]) && place_in(rest)) return read_frame(*place_in(rest));
    const SampleHeading heading = take_heading(rest);
    in_graph_ = rest.trim().empty();
    if (in_graph_) {
      waiting_ = heading;
      return;
    }
    // Without a time or an event, a command and a process may still come first.
    std::optional<Place> place = place_in(rest);
    for (StringRef later = rest; rest.data() == line.text.data() && !later.empty();
         take_word(later))
      if (const auto other = place_in(later);
          other && !input::is_hex(other->symbol.split(' ').first)) {
        place = other;
        break;
      }
    if (place)
      add(heading, *place, /*is_frame=*/false);
    else if (unreadable_++ == 0)
      first_unreadable_ = line.number;
  }

  /// Functions that were inlined at the place come first, and have no file.
  void read_frame(const Place& place) {
    if (!waiting_ || place.path == "inlined") return;
    add(*std::exchange(waiting_, std::nullopt), place, /*is_frame=*/true);
  }

  /// The text is like "2 42/42: [0x55d0c1a4b000(0x1000) @ 0x1000 fe:01 77 0]: r-xp /src/demo".
  void read_mapping(StringRef text) {
    const auto [owner, rest] = text.split(": [");
    const auto [range, file] = rest.split("]: ");
    std::uint32_t process = 0;
    std::uint64_t address = 0, size = 0, offset = 0;
    if (owner.rsplit(' ').second.split('/').first.getAsInteger(10, process) ||
        range.split('(').first.getAsInteger(0, address) ||
        range.split('(').second.split(')').first.getAsInteger(0, size) ||
        range.split("@ ").second.split(' ').first.getAsInteger(0, offset))
      return;
    mappings_.map(process, address, {size, offset, file.split(' ').second.str()});
    mapped_by_[file.split(' ').second] = process;
  }

  void add(const SampleHeading& heading, const Place& place, bool is_frame) {
    auto& [profile, samples] = events_[heading.event];
    ++samples;
    profile.weight += heading.weight;
    // The heading may give a thread, and the mapping its process.
    const auto mapper = mapped_by_.find(place.path);
    if (mapper != mapped_by_.end() &&
        (mappings_.add_sample(heading.process, place.address, heading.weight, profile) ||
         mappings_.add_sample(mapper->second, place.address, heading.weight, profile)))
      return;
    ObjectProfile& object = profile.objects[place.path.str()];
    object.weight += heading.weight;
    // In a call graph, perf gives an offset in the file for an address.
    if (is_frame && place.symbol.empty()) {
      object.by_file_offset[place.address] += heading.weight;
      return;
    }
    NamedSample& sample = object.by_process[heading.process][place.address];
    if (sample.weight == 0) sample = {place.symbol.str(), place.symbol_offset};
    sample.weight += heading.weight;
  }

  const input::Text& text_;
  std::map<StringRef, Event> events_;
  Mappings mappings_;
  std::map<StringRef, std::uint32_t> mapped_by_;
  bool in_graph_ = false;
  std::optional<SampleHeading> waiting_;  ///< This sample's place is yet to come.
  std::size_t unreadable_ = 0;
  unsigned first_unreadable_ = 0;
};

}  // namespace

Profile read_perf_script(std::string_view contents, const std::string& name) {
  const std::string characters = input::plain_characters(input::to_utf8(contents, name));
  const input::Text text = input::split_lines(characters, name);
  return PerfScriptReader(text).read();
}

}  // namespace cyclecast::profile
