// A perf.data is a header, a description of each event, the records that the kernel wrote, and
// then sections of further facts. The records' layout is that of linux/perf_event.h. Each CPU
// writes its own, so they are put in the order of their times before they are followed.
#include <llvm/Support/DataExtractor.h>

#include <algorithm>
#include <bit>

#include "program/profile/events.h"
#include "program/profile/mappings.h"
#include "program/profile/perf.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

using llvm::StringRef;

/// These are the kinds of record that matter here.
enum Kind : std::uint32_t {
  mmap = 1,
  fork = 7,
  sample = 9,
  mmap2 = 10,
  trace = 71,
  compressed = 81,
  compressed2 = 83
};

/// These bits say which fields the records have.
enum Field : std::uint64_t {
  has_address = 1 << 0,
  has_process = 1 << 1,
  has_time = 1 << 2,
  has_data_address = 1 << 3,
  has_id = 1 << 6,
  has_cpu = 1 << 7,
  has_period = 1 << 8,
  has_stream = 1 << 9,
  has_leading_id = 1 << 16
};

/// These are the sections after the records that matter here, by their bits in the header.
enum Feature : std::uint8_t { build_ids = 2, event_names = 12, folder_format = 24 };

constexpr std::size_t longest_build_id = 20;

class PerfDataReader {
 public:
  PerfDataReader(std::string_view contents, const std::string& name)
      : file_(contents), profile_{.name = name} {}

  Profile read(std::span<const std::string_view> threads) && {
    constexpr std::uint64_t header_size = 104;
    if (number(file_, 8) != header_size) ask_for_script("it was written to a pipe");
    read_events(section_at(24), number(file_, 16));
    const StringRef data = section_at(40);
    if (data.empty() && threads.empty())
      fail("{}: it holds no records; did perf record finish?", profile_.name);
    read_records(data);
    for (const StringRef thread : threads) read_records(thread);
    if (!feature(folder_format).empty() && threads.empty())
      fail("{}: its samples are in the files beside it; pass the whole folder", profile_.name);
    read_event_names(feature(event_names));
    follow_records();
    read_build_ids(feature(build_ids));
    return std::move(profile_);
  }

 private:
  struct Event {
    std::string name;
    std::uint64_t fields;
    std::uint64_t period;  ///< A sample stands for this many events, unless it says otherwise.
    bool times_all_records;
  };
  struct Record {
    std::uint64_t time;
    StringRef body;
    std::uint32_t kind;
    std::uint32_t event;
    bool has_build_id;
  };

  [[noreturn]] void damaged() const { fail("{}: damaged or cut-off perf.data", profile_.name); }
  [[noreturn]] void ask_for_script(std::string_view cause) const {
    fail("{}: {}; pass what perf script --show-mmap-events prints for it", profile_.name, cause);
  }

  std::uint64_t number(StringRef bytes, std::uint64_t offset, std::uint32_t size = 8) const {
    const llvm::DataExtractor extractor(bytes, /*IsLittleEndian=*/true, 8);
    if (!extractor.isValidOffsetForDataOfSize(offset, size)) damaged();
    return extractor.getUnsigned(&offset, size);
  }

  /// Returns the part of the file whose offset and size stand at `place`.
  StringRef section_at(std::uint64_t place) const {
    const StringRef section = file_.substr(number(file_, place), number(file_, place + 8));
    if (section.size() != number(file_, place + 8)) damaged();
    return section;
  }

  /// A table after the records has a section for each feature that the header's bits list.
  StringRef feature(Feature wanted) const {
    const std::uint64_t features = number(file_, 72), bit = std::uint64_t{1} << wanted;
    if ((features & bit) == 0) return "";
    return section_at(section_at(40).end() - file_.begin() +
                      16 * std::popcount(features & (bit - 1)));
  }

  /// This serves where the file does not name its events.
  static std::string generic_name(std::uint64_t type, std::uint64_t config) {
    constexpr std::uint64_t hardware = 0, software = 1;
    if (type == hardware && config == 0) return "cycles";
    if (type == software && config <= 1) return config == 0 ? "cpu-clock" : "task-clock";
    return fmt::format("event {} of type {}", config, type);
  }

  /// After a count and a size, each event has its description, a name, and its samples' ids.
  void read_event_names(StringRef all) {
    if (all.empty() || number(all, 0, 4) != events_.size()) return;
    std::uint64_t at = 8;
    for (Event& event : events_) {
      at += number(all, 4, 4);
      const std::uint64_t ids = number(all, at, 4), length = number(all, at + 4, 4);
      event.name = all.substr(at + 8, length).split('\0').first;
      at += 8 + length + 8 * ids;
    }
  }

  /// An event's description ends with the section that lists the ids of its samples.
  void read_events(StringRef all, std::uint64_t size) {
    constexpr std::uint64_t least_size = 64, has_frequency = 1 << 10, times_all_records = 1 << 18;
    if (size < least_size || all.size() < size) damaged();
    std::size_t ids_read = 0;
    for (; all.size() >= size; all = all.drop_front(size)) {
      const StringRef ids = section_at(all.begin() - file_.begin() + size - 16);
      ids_read += ids.size();
      if (ids_read > file_.size()) damaged();
      for (std::size_t at = 0; at < ids.size(); at += 8)
        events_by_id_[number(ids, at)] = events_.size();
      const std::uint64_t flags = number(all, 40);
      events_.push_back(
          {.name = generic_name(number(all, 0, 4), number(all, 8, 4)),
           .fields = number(all, 24),
           .period = (flags & has_frequency) != 0 ? 1 : std::max<std::uint64_t>(number(all, 16), 1),
           .times_all_records = (flags & times_all_records) != 0});
    }
  }

  /// Returns a sample's field, or `otherwise` if it has none.
  std::uint64_t field(StringRef body, std::uint64_t fields, Field wanted,
                      std::uint64_t otherwise) const {
    constexpr Field order[] = {has_leading_id, has_address,      has_process,
                               has_time,       has_data_address, has_id,
                               has_stream,     has_cpu,          has_period};
    if ((fields & wanted) == 0) return otherwise;
    std::uint64_t offset = 0;
    for (const Field* before = order; *before != wanted; ++before)
      offset += (fields & *before) != 0 ? 8 : 0;
    return number(body, offset);
  }

  void add_sample(StringRef body) {
    const std::uint64_t common = events_.front().fields;
    const auto found = events_by_id_.find(
        field(body, common, (common & has_leading_id) != 0 ? has_leading_id : has_id, 0));
    const std::uint32_t event = found == events_by_id_.end() ? 0 : found->second;
    records_.push_back({field(body, events_[event].fields, has_time, 0), body, sample, event});
  }

  /// Any other record has its time near its end.
  std::uint64_t time_of(StringRef body) const {
    const Event& event = events_.front();
    if (!event.times_all_records || (event.fields & has_time) == 0) return 0;
    const int later =
        std::popcount(event.fields & (has_id | has_stream | has_cpu | has_leading_id));
    return number(body, body.size() - 8 * (later + 1));
  }

  void read_records(StringRef data) {
    constexpr std::size_t record_header = 8, has_build_id = 1 << 14;
    while (!data.empty()) {
      const std::uint32_t kind = number(data, 0, 4);
      const std::size_t size = number(data, 6, 2);
      if (size < record_header || size > data.size()) damaged();
      const StringRef body = data.slice(record_header, size);
      if (kind == compressed || kind == compressed2) ask_for_script("it is compressed");
      if (kind == trace) ask_for_script("it holds a hardware trace");
      if (kind == sample) add_sample(body);
      if (kind == mmap || kind == mmap2 || kind == fork)
        records_.push_back({time_of(body), body, kind, 0,
                            kind == mmap2 && (number(data, 4, 2) & has_build_id) != 0});
      data = data.drop_front(size);
    }
  }

  Mappings::Mapping mapping_of(const Record& record) const {
    const StringRef body = record.body;
    const StringRef path = body.substr(record.kind == mmap ? 32 : 64).split('\0').first;
    // The id, after its length, takes the place of the device and the inode.
    const std::size_t id_length = record.has_build_id ? number(body, 32, 1) : 0;
    return {number(body, 16), number(body, 24), path.str(),
            to_hex(as_bytes(body.substr(36, std::min(id_length, longest_build_id))))};
  }

  void follow_records() {
    std::ranges::stable_sort(records_, {}, &Record::time);
    Mappings mappings;
    EventProfiles profiles;
    for (const Record& record : records_) {
      const StringRef body = record.body;
      if (record.kind == fork) {
        mappings.fork(number(body, 4, 4), number(body, 0, 4));
      } else if (record.kind != sample) {
        mappings.map(number(body, 0, 4), number(body, 8), mapping_of(record));
      } else {
        const Event& event = events_[record.event];
        if ((event.fields & has_address) == 0)
          fail("{}: its samples have no addresses", profile_.name);
        Profile& profile = profiles.for_sample(event.name);
        const double weight = field(body, event.fields, has_period, event.period);
        const std::uint64_t address = field(body, event.fields, has_address, 0);
        profile.count_sample(address, weight);
        if (!is_in_kernel(address))
          mappings.add_sample(field(body, event.fields, has_process, 0), address, weight, profile);
      }
    }
    profile_ = std::move(profiles).best(profile_.name);
  }

  /// Each entry is a record's header, a process, 24 bytes for the id, and a path.
  void read_build_ids(StringRef entries) {
    constexpr std::size_t id_offset = 12, path_offset = 36, has_size = 1 << 15;
    while (!entries.empty()) {
      const std::size_t size = number(entries, 6, 2);
      if (size < path_offset || size > entries.size()) damaged();
      const std::size_t length = (number(entries, 4, 2) & has_size) != 0
                                     ? number(entries, id_offset + longest_build_id, 1)
                                     : longest_build_id;
      const auto object =
          profile_.objects.find(entries.slice(path_offset, size).split('\0').first.str());
      if (object != profile_.objects.end())
        object->second.build_id =
            to_hex(as_bytes(entries.substr(id_offset, std::min(length, longest_build_id))));
      entries = entries.drop_front(size);
    }
  }

  StringRef file_;
  Profile profile_;
  std::vector<Event> events_;
  std::map<std::uint64_t, std::uint32_t> events_by_id_;
  std::vector<Record> records_;
};

}  // namespace

bool is_perf_data(std::string_view contents) { return contents.starts_with("PERFILE2"); }

Profile read_perf_data(std::string_view contents, const std::string& name,
                       std::span<const std::string_view> threads) {
  return PerfDataReader(contents, name).read(threads);
}

}  // namespace cyclecast::profile
