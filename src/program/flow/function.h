// The one representation of a program: functions as control-flow graphs of decoded instructions.
// Three readers make it, and each fills in what it knows:
//
//   disassemble.h                code alone
//   input/objects/block_map.h    code, lines, the compiler's frequencies and its loop metadata
//   recording/recording.h        the code that ran, lines and exact counts
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "program/flow/graph.h"
#include "program/flow/instruction.h"

namespace cyclecast::flow {

/// Where an instruction comes from. The line is 0 without debug information.
struct Place {
  std::uint32_t file = 0;  ///< An index into Module::source_files.
  std::uint32_t line = 0;
  /// With loop metadata, this is the number of the loop around it, counted from 1.
  std::uint32_t loop = 0;
  /// Without, this is how many iterations of the source's loops it serves at once.
  std::uint32_t copies = 1;
};

struct PlacedInstruction : Instruction {
  std::uint64_t address;
  Place place;

  std::uint64_t end() const { return address + length; }
};

/// A call, or a jump to the start of another function. A recorded indirect call has one of these
/// for each of its callees.
struct Call {
  std::uint32_t instruction;            ///< Its position in the block.
  std::string symbol;                   ///< It is empty if the callee is not known.
  std::optional<std::uint32_t> callee;  ///< It is set if the callee must be the module's own.
  double count = 0;
};

struct Block {
  /// In disassembled code this is the offset in the section, and elsewhere what `objdump` shows.
  std::uint64_t address = 0;
  Bytes code;
  std::vector<PlacedInstruction> instructions;  ///< A compiler's block may have none.
  std::vector<Call> calls;
  double count = 0;
  /// The elements that its string instruction, such as `rep movsb`, has handled in a recorded run.
  double string_elements = 0;
  bool catches = false;  ///< Only an exception leads here.

  std::uint64_t end() const { return address + code.size(); }
  /// Appends an instruction that `bytes` start with.
  void append(const Instruction& instruction, ByteView bytes, Place place = {});
};

/// Decodes `code` into a block. If that stops short, the block's instructions end before its code.
Block decode_block(std::uint64_t address, ByteView code);

/// What the compiler knew of one optimized loop. docs/formats.md describes each member.
struct LoopMetadata {
  std::uint32_t source = 0;  ///< The versions of one loop share this number. It is 0 if unknown.
  std::uint32_t copies = 1;
  std::uint32_t vector_width = 1;
  double trips = 0;
  double source_trips = 0;
  std::string expression;
  double step = 1;
  bool is_bound = false;
  bool is_counted = false;
  double iterations = 0;
  std::string function;  ///< The loop was written in this function, which may have been inlined.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// A name by which other files can call a function.
struct Export {
  std::string name;
  std::string version;
  bool is_superseded = false;  ///< Only a caller that asks for this version gets it.
  bool is_weak = false;
};

/// Where the counts of a function's blocks, edges and calls come from.
enum class CountSource : std::uint8_t { none, heuristics, plugin, profile, recording };

struct Function {
  std::string symbol;
  std::vector<Block> blocks;  ///< They are in the order of the layout, with the entry first.
  Graph graph;

  CountSource count_source = CountSource::none;
  double entry_count = 1;  ///< The counts are for this many calls. A compiler scales them at will.
  double calls = 0;        ///< A profile or a recording has counted this many.
  bool counts_add_up = true;  ///< If not, only the proportions among each block's edges hold.

  std::optional<std::vector<LoopMetadata>> loop_metadata;
  std::vector<Export> exported;
  std::string object;  ///< A recorded function was in this executable or library.

  /// Whether its counts come from a run, and are not guessed.
  bool is_counted() const { return count_source >= CountSource::profile; }
  bool is_recorded() const { return count_source == CountSource::recording; }
  /// Whether the block ends in a call that does not return, as a failed assertion does.
  bool is_dead_end(BlockIndex block) const;
  /// Returns the block that holds the address, if one does.
  std::optional<BlockIndex> block_at(std::uint64_t address) const;
  /// The first place that is known.
  Place place() const;
};

/// The functions of one object file, executable or library, or of one recorded run.
struct Module {
  std::string name;
  std::vector<Function> functions;
  std::vector<std::string> source_files{""};
  bool is_linked = false;
  bool is_executable = false;
  std::string output;  ///< A compilation database has this name for the object file.
  /// A linked file asks for these versions of the functions that it imports.
  std::map<std::string, std::string> wanted_versions;
  std::vector<std::string> notes;  ///< Each says how this code differs from the user's own.

  /// An example is "sum.c:12".
  std::string name_of(Place place) const;
};

}  // namespace cyclecast::flow
