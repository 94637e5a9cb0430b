// Reads what callgrind writes with --dump-instr=yes and --collect-jumps=yes.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace cyclecast::recording {

/// A place in the code of a run.
struct Address {
  /// The object's path. Callgrind knows it only inside `.text`. Elsewhere it is empty, and the
  /// offset is an address in the process.
  const std::string* object;
  std::uint64_t offset;

  bool operator==(const Address& other) const = default;
  std::strong_ordering operator<=>(const Address& other) const {
    return object == other.object ? offset <=> other.offset : *object <=> *other.object;
  }
};

/// The counts of one or more runs. Its addresses point into it, so it cannot be copied.
class Counts {
 public:
  Counts() = default;
  Counts(Counts&&) = default;

  Address address(std::string_view object, std::uint64_t offset) {
    return {&*objects_.emplace(object).first, offset};
  }

  std::string command;
  /// By instruction. A string instruction counts once more for each element.
  std::map<Address, std::uint64_t> executions;
  /// The taken jumps and the calls, by their instruction and their target.
  std::map<std::pair<Address, Address>, std::uint64_t> transfers;
  /// Callgrind's name for each address that was called, or "" if it has none.
  std::map<Address, std::string> callees;

 private:
  std::set<std::string> objects_;
};

/// Throws Failure, naming `path` and the line.
Counts read_callgrind(std::string_view text, const std::string& path);

}  // namespace cyclecast::recording
