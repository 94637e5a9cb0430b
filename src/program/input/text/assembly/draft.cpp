#include "program/input/text/assembly/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "program/flow/extents.h"
#include "program/input/text/assembly/encodings.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

class TextOrigin : public Origin {
 public:
  TextOrigin(const Text& text, std::shared_ptr<const Draft> draft, AssembledSection section)
      : text_(text), draft_(std::move(draft)), section_(std::move(section)) {}

  ByteView bytes() const { return section_.bytes; }

  std::string place(std::size_t offset) const override {
    const Statement& statement = at(offset);
    return statement.address ? fmt::format("{:#x}", *statement.address)
                             : fmt::format("line {}", statement.line);
  }
  std::string message(std::size_t offset, std::string_view cause) const override {
    return text_.message(at(offset).line, cause);
  }
  SourceLine source_line(std::size_t offset) const override {
    return draft_->sources[at(offset).source];
  }
  std::string_view destination(std::size_t offset) const override {
    const std::string_view name = at(offset).name;
    return name.substr(draft_->has_leading_underscores && name.starts_with('_') ? 1 : 0);
  }
  std::optional<std::size_t> offset_of(std::uint64_t address) const override {
    std::size_t end = section_.bytes.size();
    for (const auto& [offset, index] : llvm::reverse(section_.placements)) {
      const std::optional<std::uint64_t> start = draft_->statements[index].address;
      if (start && address - *start < end - offset) return offset + (address - *start);
      end = offset;
    }
    return std::nullopt;
  }

 private:
  const Statement& at(std::size_t offset) const {
    const auto after =
        std::ranges::upper_bound(section_.placements, offset, {}, &Placement::offset);
    return draft_->statements[std::prev(after)->statement];
  }

  const Text& text_;
  std::shared_ptr<const Draft> draft_;
  AssembledSection section_;
};

Assembled assemble_statements(const Draft& draft) {
  std::vector<std::string_view> texts;
  texts.reserve(draft.statements.size());
  for (const Statement& statement : draft.statements) texts.push_back(statement.text);
  return assemble(texts, draft.toolchain);
}

std::string explained(const std::string& cause) {
  if (cause.find("Not 64-bit mode") != std::string::npos)
    return "this is 32-bit x86, not x86-64; compile it with -m64";
  return cause;
}

std::string bytes_directive(ByteView bytes) {
  std::string text = ".ascii \"";
  for (const std::uint8_t byte : bytes) fmt::format_to(std::back_inserter(text), "\\{:o}", byte);
  return text + '"';
}

/// Returns the bytes of each statement. A listing repeats none, so each has one place.
std::vector<ByteView> bytes_by_statement(const Draft& draft, const Assembled& assembled) {
  std::vector<ByteView> bytes(draft.statements.size());
  for (const AssembledSection& section : assembled.sections) {
    std::size_t end = section.bytes.size();
    for (const auto& [offset, statement] : llvm::reverse(section.placements))
      bytes[statement] = ByteView(section.bytes).first(std::exchange(end, offset)).subspan(offset);
  }
  return bytes;
}

/// Gives each instruction whose length is known the encoding of that length. Returns whether any
/// has changed.
bool choose_encodings(Draft& draft, const Assembled& assembled) {
  const std::vector<ByteView> bytes = bytes_by_statement(draft, assembled);
  bool changed = false;
  for (const auto& [first, last, length, line, kind] : draft.lengths) {
    if (first != last || kind == KnownLength::Kind::unchanged || bytes[first].size() == length)
      continue;
    if (const auto other =
            encoding_of_length(bytes[first], length, !draft.has_shortest_encodings)) {
      draft.statements[first].text = bytes_directive(*other);
      changed = true;
    }
  }
  return changed;
}

/// Returns a message for each statement that starts code of another length than the listing shows.
std::map<std::size_t, std::string> wrong_lengths(const Draft& draft, const Assembled& assembled,
                                                 const Text& text) {
  std::map<std::size_t, std::string> messages;
  if (draft.lengths.empty()) return messages;
  const std::vector<ByteView> bytes = bytes_by_statement(draft, assembled);
  for (const auto& [first, last, length, line, kind] : draft.lengths) {
    std::size_t size = 0;
    for (std::size_t index = first; index <= last; ++index) size += bytes[index].size();
    if (size == length || kind == KnownLength::Kind::hint) continue;
    const unsigned from = draft.statements[first].line;
    messages.emplace(
        first,
        text.message(line,
                     kind == KnownLength::Kind::unchanged
                         ? unreadable_columns
                         : fmt::format("the code from line {} up to here is {} bytes, but the "
                                       "listing makes it {}, so something is missing or garbled",
                                       from, size, static_cast<std::int64_t>(length))));
  }
  return messages;
}

/// An end marker closes the open region of its name or, failing that, the newest of its tool's.
std::vector<MarkedRange> pair_markers(const Draft& draft, std::span<const Placement> placements,
                                      std::size_t size, const Text& text) {
  struct Opened {
    const Statement* marker;
    std::size_t offset;
    bool is_closed = false;
  };
  std::vector<Opened> opened;
  std::size_t with_code = 0;  // This many of the first have met an instruction.
  // Each region is on two stacks: that of its tool, and that of its tool and its name.
  std::map<std::string, std::vector<std::size_t>> stacks;
  std::vector<MarkedRange> ranges;
  for (const auto& [offset, index] : placements) {
    const Statement& statement = draft.statements[index];
    // A region starts at its first instruction, past any alignment.
    if (statement.role == Role::instruction || statement.role == Role::data)
      for (; with_code < opened.size(); ++with_code) opened[with_code].offset = offset;
    if (statement.role == Role::begin) {
      stacks[statement.text].push_back(opened.size());
      stacks[statement.text + statement.name].push_back(opened.size());
      opened.push_back({&statement, offset});
    }
    if (statement.role != Role::end) continue;
    std::vector<std::size_t>& stack = stacks[statement.text + statement.name];
    while (!stack.empty() && opened[stack.back()].is_closed) stack.pop_back();
    if (stack.empty()) text.fail_at(statement.line, "no region that this could end is open");
    Opened& closed = opened[stack.back()];
    if (stack.back() >= with_code || closed.offset == offset)
      text.fail_at(closed.marker->line, "no instructions in this region");
    closed.is_closed = true;
    ranges.push_back({closed.offset, offset, closed.marker->name});
  }
  if (with_code < opened.size())
    text.fail_at(opened[with_code].marker->line, "no instructions in this region");
  for (const Opened& one : opened)
    if (!one.is_closed)
      ranges.push_back({one.offset, size, one.marker->name,
                        "The region has no end marker, so it runs to the end of the code."});
  return ranges;
}

/// A latency holds from its comment to the next such comment, which may give none.
std::map<std::size_t, std::uint16_t> assumed_latencies(const Draft& draft,
                                                       std::span<const Placement> placements,
                                                       const Text& text) {
  std::map<std::size_t, std::uint16_t> latencies;
  bool is_given = false;
  std::uint16_t latency = 0;
  for (const auto& [offset, index] : placements) {
    const Statement& statement = draft.statements[index];
    if (statement.role == Role::instruction && is_given) latencies[offset] = latency;
    if (statement.role != Role::latency) continue;
    is_given = !statement.name.empty();
    if (is_given && StringRef(statement.name).getAsInteger(10, latency))
      text.fail_at(statement.line, "a latency must be a whole number of cycles, up to 65535");
  }
  return latencies;
}

/// An alias may be defined above its function, and may stand for another alias.
void add_aliases(const Draft& draft, Program& program) {
  if (draft.aliases.empty()) return;
  std::map<std::string, std::pair<Section*, std::size_t>> places;
  for (Section& section : program)
    for (const Symbol& symbol : section.symbols)
      if (symbol.kind <= SymbolKind::unsure)
        places.try_emplace(symbol.name, &section, symbol.offset);
  const std::map<std::string, std::string> meanings(draft.aliases.begin(), draft.aliases.end());
  for (auto [alias, name] : draft.aliases) {
    constexpr int longest_chain = 16;
    for (int step = 0; step < longest_chain && meanings.contains(name); ++step)
      name = meanings.at(name);
    if (const auto place = places.find(name); place != places.end())
      place->second.first->symbols.push_back({place->second.second, alias, SymbolKind::unsure});
  }
}

}  // namespace

Statement& Draft::add(unsigned line, Role role, std::string text, std::string name) {
  statements.push_back({line, role, std::move(text), std::move(name)});
  statements.back().source = sources.size() - 1;
  return statements.back();
}

Statement& Draft::add_bytes(unsigned line, ByteView bytes) {
  return add(line, Role::instruction, bytes_directive(bytes));
}

void Draft::add_marker(unsigned line, StringRef comment) {
  comment = comment.ltrim("#;/* \t").rtrim("*/ \t");
  for (const StringRef tool : {"LLVM-MCA-", "OSACA-"}) {
    if (!comment.consume_front(tool)) continue;
    const StringRef word = take_word(comment);
    if (word == "BEGIN" || word == "END")
      add(line, word == "END" ? Role::end : Role::begin, "# " + tool.str(), comment.str());
    if (word == "LATENCY") add(line, Role::latency, "# " + tool.str(), comment.str());
  }
}

void Draft::switch_section(unsigned line, std::size_t number) {
  add(line, Role::other, fmt::format(".section .text.{},\"ax\"", number));
}

void apply_markers(const Draft& draft, std::span<const Placement> placements, const Text& text,
                   Section& section) {
  section.marked = pair_markers(draft, placements, section.bytes.size(), text);
  section.assumed_latencies = assumed_latencies(draft, placements, text);
}

Program assemble_draft(Draft draft, const Text& text) {
  Assembled assembled = assemble_statements(draft);
  if (const auto bad = assembled.bad_statement)
    text.fail_at(draft.statements[std::min(*bad, draft.statements.size() - 1)].line,
                 explained(assembled.cause));
  if (!draft.lengths.empty() && choose_encodings(draft, assembled))
    if (Assembled again = assemble_statements(draft); !again.bad_statement)
      assembled = std::move(again);
  const std::map<std::size_t, std::string> wrong = wrong_lengths(draft, assembled, text);

  const auto shared = std::make_shared<const Draft>(std::move(draft));
  Program program;
  for (AssembledSection& code : assembled.sections) {
    Section& section = program.emplace_back();
    if (code.alignment >= flow::placing_alignment) section.address = 0;
    section.bytes = code.bytes;
    apply_markers(*shared, code.placements, text, section);
    for (const auto& [offset, index] : code.placements) {
      const Statement& statement = shared->statements[index];
      if (statement.role == Role::label)
        section.symbols.push_back({offset, statement.name, statement.kind});
      if (statement.role == Role::damage) section.damage.emplace(offset, statement.name);
      if (wrong.contains(index)) section.damage.emplace(offset, wrong.at(index));
    }
    auto origin = std::make_unique<TextOrigin>(text, shared, std::move(code));
    section.bytes = origin->bytes();
    section.origin = std::move(origin);
  }
  add_aliases(*shared, program);
  for (Section& section : program) {
    flow::sort_symbols(section);
    for (Symbol& symbol : section.symbols)
      if (shared->has_leading_underscores && symbol.name.starts_with('_')) symbol.name.erase(0, 1);
  }
  return program;
}

}  // namespace cyclecast::input
