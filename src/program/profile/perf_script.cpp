// `perf script` prints a line for each sample, of which any column but the address may be missing:
//
//   demo 4242 [001] 81.25: 250000 cpu-clock:u:   55d0c1a4b190 mix+0x10 (/src/demo)
//
// With call graphs the place is on the next line instead, followed by those of its callers. With
// --show-mmap-events there are also lines that say where each file was mapped.
#include <llvm/ADT/StringExtras.h>

#include "program/input/text/text.h"
#include "program/profile/events.h"
#include "program/profile/mappings.h"
#include "program/profile/perf.h"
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
  const char* start = nullptr;  ///< The heading ends here.
};

/// Removes the file, which is in brackets, and any columns after it, such as the bytes of `insn`.
std::optional<StringRef> take_path(StringRef& text) {
  std::size_t open = std::min({text.find(" (/"), text.find(" (["), text.find(" (inlined)")});
  if (open == StringRef::npos && text.ends_with(")")) open = text.rfind(" (");
  if (open == StringRef::npos) return std::nullopt;
  const StringRef rest = text.substr(open + 2);
  std::size_t length = 0;
  for (int depth = 1; length < rest.size(); ++length) {
    depth += (rest[length] == '(') - (rest[length] == ')');
    if (depth == 0) break;
  }
  text = text.take_front(open);
  return rest.take_front(length).split(" (deleted)").first;
}

/// A function may be called `add`, but no name starts with a digit or is a long run of hex digits.
bool could_be_address(StringRef word) {
  constexpr std::size_t longest_name = 8;
  return input::is_hex(word) && (llvm::isDigit(word[0]) || word.size() > longest_name);
}

/// Numbers of the heading may come first, so the address is the last of a run of numbers.
std::optional<Place> place_in(StringRef text) {
  const std::optional<StringRef> path = take_path(text);
  if (!path) return std::nullopt;
  StringRef address, after;
  for (StringRef rest = text; !rest.empty();) {
    const StringRef word = take_word(rest);
    if (could_be_address(address) && !could_be_address(word)) break;
    if (could_be_address(word) || (address.empty() && input::is_hex(word)))
      std::tie(address, after) = std::pair(word, rest);
  }
  Place place{.symbol = after.rtrim(), .path = *path, .start = address.begin()};
  if (address.getAsInteger(16, place.address)) return std::nullopt;
  if (const auto [name, digits] = place.symbol.rsplit("+0x"); input::is_hex(digits)) {
    place.symbol = name;
    digits.getAsInteger(16, place.symbol_offset.emplace());
  }
  if (place.symbol == "[unknown]") place.symbol = "";
  return place;
}

/// Returns what follows the last of the time and the event, which both end in a colon.
StringRef after_time_and_event(StringRef line) {
  for (StringRef rest = line; !rest.empty();) {
    const StringRef word = take_word(rest);
    if (word.contains('(')) break;
    if (!word.ends_with(":")) continue;
    line = rest;
    if (!is_decimal(word.split('.').first)) break;
  }
  return line;
}

/// A command's name may hold blanks, so the columns are told by their looks. The period comes after
/// the time, and its column is wider than that of the process.
SampleHeading heading_in(StringRef text) {
  constexpr std::ptrdiff_t period_width = 10;
  SampleHeading heading;
  bool is_past_process = false;
  for (const char* previous_end = text.data(); !text.empty() && heading.event.empty();) {
    const StringRef word = take_word(text);
    const bool is_wide = word.end() - std::exchange(previous_end, word.end()) >= period_width;
    const bool is_time = word.ends_with(":") && is_decimal(word.split('.').first);
    if (is_time || word.starts_with("["))
      is_past_process = true;
    else if (word.ends_with(":"))
      heading.event = word.drop_back();
    else if (is_decimal(word) && (is_past_process || is_wide))
      word.getAsDouble(heading.weight);
    else if (std::uint32_t process = 0;
             !is_past_process && !word.split('/').first.getAsInteger(10, process))
      heading.process = process;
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
    if (!has_samples_)
      fail(
          "{}: not a recording, a perf.data, or what perf script prints with the fields ip and dso",
          text_.name);
    if (unreadable_ > 0)
      warn("{}",
           text_.message(first_unreadable_,
                         fmt::format("{} lines are not samples, and are left out", unreadable_)));
    return std::move(profiles_).best(text_.name);
  }

 private:
  void read_line(const input::Line& line) {
    StringRef rest = line.text;
    if (rest.starts_with("#")) return;
    if (rest.contains("PERF_RECORD_")) return read_mapping(rest.split("PERF_RECORD_MMAP").second);
    // With the field srcline, a line such as "  demo.c:12" follows each place.
    if (has_samples_ && rest.starts_with("  ") && !rest.trim().contains(' ') &&
        !rest.ends_with(":"))
      return;
    if (in_graph_ && llvm::isSpace(rest[0]) && place_in(rest)) return read_frame(*place_in(rest));
    rest = after_time_and_event(rest);
    in_graph_ = rest.trim().empty();
    if (in_graph_)
      waiting_ = heading_in(line.text);
    else if (const std::optional<Place> place = place_in(rest))
      add(heading_in(line.text.take_front(place->start - line.text.data())), *place,
          /*is_frame=*/false);
    else if (unreadable_++ == 0)
      first_unreadable_ = line.number;
  }

  /// Functions that were inlined at the place come first, and have no file.
  void read_frame(const Place& place) {
    if (!waiting_ || place.path == "inlined") return;
    add(*std::exchange(waiting_, std::nullopt), place, /*is_frame=*/true);
  }

  /// The text is like "2 42/42: [0x55d0c1a4b000(0x1000) @ 0x1000 fe:01 77 0]: r-xp /src/demo".
  /// A build id in angle brackets may take the place of the device and the inode.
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
    mappings_.map(process, address,
                  {size, offset, file.split(' ').second.str(),
                   range.split('<').second.split('>').first.str()});
    mapped_by_[file.split(' ').second] = process;
  }

  void add(const SampleHeading& heading, const Place& place, bool is_frame) {
    Profile& profile = profiles_.for_sample(heading.event);
    has_samples_ = true;
    profile.count_sample(place.address, heading.weight);
    if (is_in_kernel(place.address)) return;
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
  EventProfiles profiles_;
  bool has_samples_ = false;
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
