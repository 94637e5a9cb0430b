// Machine code with what is known about it: what the readers of whole files produce.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/hex.h"

namespace cyclecast::flow {

/// Of several symbols at one offset, the one whose kind comes first here is preferred.
enum class SymbolKind : std::uint8_t {
  function,
  unsure,  ///< The name may be a function's or a label's.
  label,
  data,
};

struct Symbol {
  std::size_t offset;
  std::string name;  ///< It is still mangled, and it is empty if it was stripped.
  SymbolKind kind;
  std::size_t size = 0;  ///< It is 0 if the input does not give it.
};

struct MarkedRange {
  std::size_t begin;
  std::size_t end;
  std::string name;
  std::string note;
};

struct SourceLine {
  std::string file;
  unsigned line = 0;
  unsigned discriminator = 0;
  std::string full_path;  ///< Set if the input says which folder `file` is relative to.
};

/// This answers what the input says about the instruction at an offset of a section.
class Origin {
 public:
  virtual ~Origin() = default;
  /// Returns what the user can find it by, such as "0x1190" or "line 12".
  virtual std::string place(std::size_t offset) const = 0;
  /// Returns a whole message about it, with the file and the place.
  virtual std::string message(std::size_t offset, std::string_view cause) const = 0;
  /// For code that was inlined from a library, this is the line that calls the library, if known.
  virtual SourceLine source_line(std::size_t offset) const = 0;
  /// Returns the symbol that a call or an outward jump goes to, or "" if that is not known.
  virtual std::string_view destination(std::size_t offset) const = 0;
  /// Returns the offset of an address, if the input has addresses and this one is in the section.
  virtual std::optional<std::size_t> offset_of(std::uint64_t address) const = 0;
};

/// The front ends' penalties depend on where code lies among windows of this many bytes.
constexpr std::uint64_t placing_alignment = 32;

/// A section is code whose bytes are adjacent in memory.
struct Section {
  ByteView bytes;               ///< They belong to `origin` or to the file's storage.
  std::vector<Symbol> symbols;  ///< They are sorted by offset, and then by kind.
  std::vector<MarkedRange> marked;
  std::unique_ptr<Origin> origin;
  bool is_bare = false;  ///< The user gave only bytes, which are to be taken as one block.
  /// Whether its regions get each instruction's source line, which takes time to look up.
  bool lists_lines = false;
  /// At these offsets a listing contradicts itself, so the code may not be what ran. Each has a
  /// whole message. No function that holds one of them is costed.
  std::map<std::size_t, std::string> damage;
  /// This is where it lies in memory, if a linker has placed it. It is 0 if it is only known to be
  /// aligned to `placing_alignment`.
  std::optional<std::uint64_t> address;
  std::optional<std::uint64_t> file_offset;  ///< It is set if the bytes are those of a binary file.
  /// These are the instructions' shares of a profile's samples, from 0 to 1, by their offsets.
  std::map<std::size_t, double> samples;
  /// These are the latencies that comments give to instructions, by the instructions' offsets.
  std::map<std::size_t, std::uint16_t> assumed_latencies;
};

using Program = std::vector<Section>;

/// One input, as the stage that reads it hands it to the stage that finds its regions.
struct CodeFile {
  std::string name;  ///< Messages call it by this name.
  Program program;
  /// A library or an executable may hold code for several CPUs, and choose among it when it runs.
  bool is_linked = false;
  std::string build_id;  ///< These are the hex digits by which the linker has marked the build.
  /// This keeps alive whatever the program points into.
  std::vector<std::shared_ptr<const void>> storage;
  /// If a profile has been applied, this is what it counts: "samples" or "cycles".
  std::string profile_unit;
  std::vector<std::string> profile_events;  ///< These are perf's names for what it sampled.

  /// Takes over the code of another file, such as the next member of an archive.
  void append(CodeFile other) {
    for (Section& section : other.program) program.push_back(std::move(section));
    storage.insert(storage.end(), other.storage.begin(), other.storage.end());
  }
};

}  // namespace cyclecast::flow
