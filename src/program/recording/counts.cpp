#include "program/recording/counts.h"

#include <cstring>

#include "support/error.h"

namespace cyclecast::recording {

/// The log lies in the recorded program's memory, where a stray store can reach it.
class LogReader {
 public:
  LogReader(Counts& counts, const std::string& path) : counts_(counts), path_(path) {}

  void read(std::string_view contents, const log::Header& header) {
    require(header.begin <= header.end && header.end <= contents.size());
    known_.resize(header.end / log::word_size + 1);
    for (std::uint64_t offset = header.begin; offset < header.end; offset += record_.size()) {
      record_ = contents.substr(offset, header.end - offset);
      const auto head = members<log::Record>();
      require(head.size >= sizeof head && head.size <= record_.size());
      record_ = record_.substr(0, head.size);
      const log::Id id = offset / log::word_size;
      known_[id] = {head.kind, read_record(head.kind)};
      if (id == header.unrunnable) counts_.unrunnable = counts_.pieces[find<log::Code>(id)];
    }
  }

 private:
  /// What became of the record with some Id: its position in the list of its kind.
  struct Known {
    log::Kind kind = log::Kind::padding;
    std::uint32_t position = 0;
  };

  void require(bool holds) const {
    if (!holds) fail("{}: the recorder's log is damaged", path_);
  }

  template <class Record>
  Record members() const {
    Record record;
    require(record_.size() >= sizeof record);
    record_.copy(reinterpret_cast<char*>(&record), sizeof record);
    return record;
  }

  template <class Record>
  std::string_view text_of(const Record& record) const {
    return record_.substr(sizeof record, record.text_size);
  }

  template <class Record>
  std::uint32_t find(log::Id id) const {
    require(id < known_.size() && known_[id].kind == Record::tag);
    return known_[id].position;
  }

  template <class Item>
  static std::uint32_t intern(Item item, std::map<Item, std::uint32_t>& known,
                              std::vector<Item>& list) {
    const auto [entry, is_new] = known.try_emplace(item, list.size());
    if (is_new) list.push_back(std::move(item));
    return entry->second;
  }

  std::uint32_t add(const log::Code& code) {
    const ByteView bytes = as_bytes(text_of(code));
    return intern(Piece{code.object == 0 ? "" : objects_[find<log::Object>(code.object)],
                        code.offset,
                        {bytes.begin(), bytes.end()}},
                  counts_.known_pieces_, counts_.pieces);
  }

  std::uint32_t add(const log::Context& context) {
    Counts::Scope scope{.region = std::string(text_of(context))};
    if (context.parent != 0) scope.parent = find<log::Context>(context.parent);
    if (scope.region.empty()) scope.entry = find<log::Code>(context.entry);
    return intern(std::move(scope), counts_.known_scopes_, counts_.scopes);
  }

  std::uint32_t add(const log::Tally& tally) {
    counts_.tallies.push_back({find<log::Context>(tally.context), find<log::Code>(tally.code),
                               tally.count, tally.calls, tally.nested_calls, tally.is_merged});
    return counts_.tallies.size() - 1;
  }

  void add(const log::EventCount& counted) {
    require(std::size_t(counted.event) < event_names.size());
    counts_.events.push_back(
        {find<log::Tally>(counted.tally), counted.offset, counted.event, counted.count});
  }

  void add(const log::Jump& jump) {
    counts_.jumps[{find<log::Code>(jump.from), find<log::Code>(jump.to)}] += jump.count;
  }

  /// Returns the record's position in its list, if others can refer to it.
  std::uint32_t read_record(log::Kind kind) {
    switch (kind) {
      case log::Kind::object:
        objects_.emplace_back(text_of(members<log::Object>()));
        return objects_.size() - 1;
      case log::Kind::code: return add(members<log::Code>());
      case log::Kind::context: return add(members<log::Context>());
      case log::Kind::tally: return add(members<log::Tally>());
      case log::Kind::event: add(members<log::EventCount>()); break;
      case log::Kind::jump: add(members<log::Jump>()); break;
      case log::Kind::stray_end:
        counts_.stray_ends.emplace(text_of(members<log::StrayEnd>()));
        break;
      default: require(kind == log::Kind::padding);
    }
    return 0;
  }

  Counts& counts_;
  const std::string& path_;
  std::string_view record_;
  std::vector<std::string> objects_;
  std::vector<Known> known_;  ///< By Id.
};

std::optional<log::Header> header_of(std::string_view contents, const std::string& path) {
  log::Header header{};
  if (contents.size() >= sizeof header) std::memcpy(&header, contents.data(), sizeof header);
  if (header.magic == 0 || header.end == 0) return std::nullopt;
  if (header.magic != log::magic)
    fail("{}: the recorder is from another version of cyclecast; reinstall cyclecast", path);
  return header;
}

void Counts::add_log(std::string_view contents, const std::string& path) {
  if (const std::optional<log::Header> header = header_of(contents, path))
    LogReader(*this, path).read(contents, *header);
}

}  // namespace cyclecast::recording
