// What objdump, debuggers and perf annotate print. parse_row splits the rows, and this file reads
// the lines between them: headings, relocations, markers and source lines.
#include <Zydis/SharedTypes.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include "program/flow/instruction.h"
#include "program/input/text/assembly/syntax.h"
#include "program/input/text/formats.h"
#include "program/input/text/listings/listing.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

/// Reads FILE:LINE, as objdump -l, llvm-objdump -l, perf and lldb print it.
std::optional<SourceLine> source_line_in(StringRef text) {
  text = text.split(" (discriminator").first;
  text = text.substr(text.find_last_of(" \t") + 1);
  const auto [file, numbers] = text.split(':');
  unsigned line = 0;
  if (!file.contains('.') || numbers.split(':').first.getAsInteger(10, line)) return std::nullopt;
  return SourceLine{file.str(), line};
}

/// objdump prints a heading for a hand-written label, as it does for a function.
SymbolKind kind_of_heading(StringRef name) {
  if (name.starts_with("_Z") || name.contains('(') || name.contains("@@") || name.contains(".cold"))
    return SymbolKind::function;
  if (name.starts_with(".L") || name.starts_with("$") ||
      (name.starts_with("L") && is_decimal(name.drop_front())))
    return SymbolKind::label;
  return SymbolKind::unsure;
}

/// Whether every instruction has an address. On perf's screen only the targets of jumps do.
bool has_addresses(const Text& text) {
  constexpr std::size_t enough = 5000;
  bool any = false;
  for (const Line& line : text.first_lines(enough)) {
    const Row row = parse_row(line);
    if (row.instruction.empty()) continue;
    const bool arrow = !llvm::isASCII(row.rest.take_front());
    if (!row.address && (row.profiled || arrow)) return false;
    any |= row.address.has_value();
  }
  return any;
}

/// gdb's /m prints a function in the order of its source.
void sort_by_address(std::span<Entry> function) {
  if (function.empty()) return;
  const std::vector<Symbol> title = std::exchange(function.front().symbols, {});
  function.front().gap = Gap::none;
  std::ranges::stable_sort(function, {}, [](const Entry& entry) { return entry.row.address; });
  function.front().symbols.insert(function.front().symbols.begin(), title.begin(), title.end());
  function.front().gap = Gap::part;
}

class DisassemblyReader {
 public:
  explicit DisassemblyReader(const Text& text)
      : text_(text), listing_(text), addressed_(has_addresses(text)) {}

  Program read() {
    for (const Line& line : text_.lines) {
      Row row = parse_row(line);
      if ((skipping_ && !row.rest.starts_with("Disassembly of section")) || continue_bytes(row)) {
        listing_.skip(line.number);
        continue;
      }
      if (row.instruction.empty() && is_next_address(row) &&
          find_relocation(row.doubtful) == StringRef::npos)
        row.instruction = row.doubtful;
      // Among rows with addresses, a line that reads like an instruction may be source text.
      if (row.is_code() && (row.address || !addressed_))
        add(std::move(row));
      else
        read_between(row);
    }
    end_part();
    return listing_.assemble();
  }

 private:
  Entry* last() { return listing_.entries().size() > part_ ? &listing_.entries().back() : nullptr; }

  bool is_next_address(const Row& row) {
    if (!row.address || !last() || !last()->row.address || row.profiled) return false;
    return *row.address - *last()->row.address - 1 < ZYDIS_MAX_INSTRUCTION_LENGTH &&
           row.rest.contains(": ") && !row.rest.ends_with(":");
  }

  /// A long instruction's bytes go on over further lines.
  bool continue_bytes(const Row& row) {
    if (row.bytes.empty() || !row.instruction.empty() || !last()) return false;
    Row& above = last()->row;
    const bool follows = above.address && !row.rest.starts_with("-")
                             ? !row.address || row.address == *above.address + above.bytes.size()
                             : !row.address;
    if (above.instruction.empty() || above.bytes.empty() || !follows) return false;
    // Compiler Explorer prints the bytes on a line of their own, above the instruction.
    const auto whole = flow::decode(above.bytes);
    if (whole && whole->length == above.bytes.size() && !above.instruction.starts_with("npad"))
      return false;
    above.bytes.insert(above.bytes.end(), row.bytes.begin(), row.bytes.end());
    return true;
  }

  void add(Row row) {
    if (!row.function.empty() && row.function != function_) start_function(row.line, row.function);
    Entry& entry = listing_.add(std::move(row));
    if (const auto source = source_line_in(entry.row.comment)) entry.source = *source;
    const std::optional<std::uint64_t> heading = std::exchange(heading_address_, std::nullopt);
    entry.is_first_of_function =
        (heading && heading == entry.row.address) || entry.row.rest.contains("+0>:");
    read_relocation(entry.row.comment);
  }

  void start_function(unsigned line, StringRef name, SymbolKind kind = SymbolKind::function) {
    function_ = name;
    listing_.start_function(line, name, kind);
  }

  /// gdb lists the code that the compiler has moved out of a function after the rest.
  void start_cold_part(unsigned line) {
    const StringRef name = listing_.keep(function_.str() + ".cold");
    end_part();
    sorted_ = true;
    start_function(line, name);
  }

  bool read_relocation(StringRef text) {
    StringRef rest = text.substr(find_relocation(text));
    if (rest.empty() || !last()) return false;
    take_word(rest);
    last()->destination = rest.split("-0x").first;
    return true;
  }

  void read_between(const Row& row) {
    StringRef text = row.rest;
    // perf numbers the lines that it passes on.
    if (StringRef rest = text;
        row.profiled && is_decimal(take_word(rest)) && !rest.starts_with("<"))
      text = rest;
    if (read_heading(row.line, text) || read_relocation(text))
      listing_.skip(row.line);
    else if (!listing_.read_marker({row.line, text}))
      read_source(row.line, text);
  }

  bool read_heading(unsigned line, StringRef text) {
    StringRef words = text;
    const StringRef first = take_word(words), second = take_word(words);
    if (const StringRef format = text.split("file format ").second; !format.empty()) {
      if (!format.contains("x86-64") && format != "binary")
        text_.fail_at(line, fmt::format("this is code for {}, not x86-64; compile it for x86-64",
                                        excerpt(format)));
      if (format.contains_insensitive("mach-o")) listing_.expect_leading_underscores();
    } else if (text.consume_front("Disassembly of section ")) {
      end_part();
      headed_ = true;
      skipping_ = text.starts_with(".plt") || text.starts_with("__TEXT,__stub");
    } else if (text.consume_front("Dump of assembler code")) {
      end_part();
      sorted_ = headed_ = true;
      if (text.consume_front(" for function ")) start_function(line, text.rtrim(':'));
    } else if (text.ends_with(">:") && (text[0] == '<' || is_hex(text.split(" <").first))) {
      headed_ = true;
      heading_address_ = target_address(first);
      const StringRef name = text.split('<').second.drop_back(2);
      if (name.starts_with(".text") || name.starts_with(".data"))
        listing_.next().heading_line = line;
      else
        start_function(line, name, kind_of_heading(name));
    } else if (text.ends_with(":") && text.contains('`') && !text.contains("``")) {
      end_part();
      start_function(line, text.split('`').second.drop_back());  // lldb writes module`function.
    } else if (second == "PROC") {
      start_function(line, first);
    } else if (text.starts_with("Address range ")) {
      if (last()) start_cold_part(line);
    } else if (text.starts_with("Percent")) {
      listing_.allow_gap(Gap::heading);
    } else if (has_word("... … [...] (gdb) (lldb) ---", first)) {
      listing_.allow_gap(Gap::elided);
    } else {
      return false;
    }
    return true;
  }

  void read_source(unsigned number, StringRef text) {
    StringRef rest = text;
    const StringRef first = take_word(rest);
    unsigned line = 0;
    if (const auto source = source_line_in(text);
        source && (rest.empty() || first == ";" || rest.starts_with("("))) {
      listing_.next().source = *source;
    } else if (sorted_ && !first.getAsInteger(10, line)) {
      listing_.next().source = {file_.str(), line};  // This is from gdb's disassemble /s.
    } else if (text.ends_with(":") && rest.empty() && text.contains('.')) {
      file_ = text.drop_back();
    } else if (text.ends_with(":") && !text.contains(": ") && listing_.next().symbols.empty() &&
               !headed_ && !text.starts_with(";") && !target_address(text.drop_back())) {
      // Compiler Explorer and Visual C++ write plain labels.
      start_function(number, text.drop_back(), kind_of_heading(text.drop_back()));
    } else if (text.ends_with(":") && !headed_ &&
               std::ranges::all_of(text.drop_back(), llvm::isAlpha)) {
      start_function(number, text.drop_back(), SymbolKind::unsure);  // A name such as f is hex too.
    }
  }

  void end_part() {
    if (sorted_) sort_by_address(std::span(listing_.entries()).subspan(part_));
    part_ = listing_.entries().size();
    listing_.allow_gap(Gap::part);
    sorted_ = false;
    function_ = "";
  }

  const Text& text_;
  Listing listing_;
  bool addressed_;
  std::size_t part_ = 0;  ///< The current part starts with this entry.
  std::optional<std::uint64_t> heading_address_;
  StringRef function_;
  StringRef file_;
  bool skipping_ = false;
  bool sorted_ = false;
  bool headed_ = false;  ///< Functions have headings, so other labels are source text.
};

bool looks_like_disassembly(const Text& text) {
  constexpr std::size_t enough = 2000;
  std::size_t printed = 0;
  std::size_t bare = 0;
  bool titled = false;
  for (const Line& line : text.first_lines(enough)) {
    const Row row = parse_row(line);
    titled |= row.rest.starts_with("Disassembly of section") ||
              row.rest.starts_with("Dump of assembler code") ||
              (row.rest.ends_with(">:") && (row.address || row.rest.starts_with("<"))) ||
              (row.profiled && row.is_code());
    if (!looks_like_instruction(row.instruction)) continue;
    // f: and add: are more likely labels than addresses.
    const bool wordlike =
        row.bytes.empty() && std::ranges::all_of(row.rest.split(':').first, llvm::isAlpha);
    if (row.address && wordlike) continue;
    ++(row.address || !row.bytes.empty() ? printed : bare);
  }
  return titled || printed > 2 * bare;
}

}  // namespace

extern const TextFormat disassembly_format{
    "disassembly", looks_like_disassembly,
    [](const Text& text) { return DisassemblyReader(text).read(); }, true};

}  // namespace cyclecast::input
