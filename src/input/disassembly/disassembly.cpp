// Rows become statements: their bytes where they have them, else their text. A jump's target is an
// address, which becomes a label; the distance to the next row gives each instruction's length.
#include "input/disassembly/disassembly.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

#include "input/assembly/draft.h"
#include "input/assembly/spelling.h"
#include "input/disassembly/outline.h"

namespace cyclecast::input {
namespace {

/// The no-op of that length with which assemblers pad.
Bytes long_nop(std::size_t length) {
  constexpr const char* usual[] = {"90",
                                   "6690",
                                   "0f1f00",
                                   "0f1f4000",
                                   "0f1f440000",
                                   "660f1f440000",
                                   "0f1f8000000000",
                                   "0f1f840000000000",
                                   "660f1f840000000000",
                                   "662e0f1f840000000000"};
  Bytes bytes = from_hex(usual[std::min(length, std::size(usual)) - 1]);
  bytes.insert(bytes.begin(), length - bytes.size(), 0x66);
  return bytes;
}

/// The name in `1190 <mix+0x10>`, or all of a target that is just a name.
StringRef target_name(StringRef target) {
  if (target.contains('<') && target.ends_with(">") &&
      (target[0] == '<' || is_hex(target.split(' ').first.rsplit('x').first)))
    return target.split('<').second.drop_back();
  return is_hex(target.ltrim("0x")) ? "" : target;
}

std::optional<std::uint64_t> target_address(StringRef target) {
  StringRef digits = target.take_until(llvm::isSpace);
  if (!digits.consume_front("0x")) digits.consume_back_insensitive("h");
  std::uint64_t address = 0;
  if (digits.getAsInteger(16, address)) return std::nullopt;
  return address;
}

class Writer {
 public:
  Writer(Draft& draft, Dialect dialect) : draft_(draft), spelling_{dialect} {}

  void write(const Stretch& stretch) {
    ++number_;
    addresses_.clear();
    labels_.clear();
    for (const Entry& entry : stretch) {
      if (entry.row.address) addresses_.insert(*entry.row.address);
      for (const Symbol& symbol : entry.symbols) labels_.emplace(symbol.name, entry.row.line);
    }
    draft_.switch_section(stretch.front().row.line, number_);
    for (const Entry& entry : stretch) write(entry);
  }

 private:
  void write(const Entry& entry) {
    const Row& row = entry.row;
    for (const Line& marker : entry.markers_before) draft_.add_marker(marker.number, marker.text);
    if (entry.source.line > 0) draft_.sources.push_back(entry.source);
    for (const Symbol& symbol : entry.symbols)
      draft_.add(row.line, Role::label, "", symbol.name).kind = symbol.kind;
    if (!entry.symbols.empty())
      draft_.add(row.line, Role::other, fmt::format(".Lline{}:", row.line));
    if (row.address && row.bytes.empty() && addresses_seen_.emplace(number_, *row.address).second)
      draft_.add(row.line, Role::other, address_label(*row.address) + ":");

    const InstructionText parts(row.instruction);
    const StringRef target = parts.direct_target();
    if (!row.bytes.empty())
      draft_.add_bytes(row.line, row.bytes);
    else if (entry.length > 0 && parts.mnemonic.starts_with("nop") &&
             (entry.length > 3 || parts.operands.contains("ax")))
      draft_.add_bytes(row.line, long_nop(entry.length));
    else if (!target.empty())
      draft_.add(row.line, Role::instruction, jump(entry, parts, target));
    else
      draft_.add(row.line, Role::instruction, respell(row.instruction.split(" <").first, spelling_))
          .length = entry.length;
    Statement& statement = draft_.statements.back();
    statement.address = row.address;
    statement.name = !entry.relocated_to.empty() ? entry.relocated_to
                     : target.empty() && parts.is_call() && row.comment.ends_with(">")
                         ? row.comment.split('<').second.drop_back()
                         : target_name(target);
    for (const Line& marker : entry.markers_after) draft_.add_marker(marker.number, marker.text);
  }

  std::string address_label(std::uint64_t address) const {
    return fmt::format(".L{}_{:x}", number_, address);
  }

  std::string jump(const Entry& entry, const InstructionText& parts, StringRef target) const {
    const std::optional<std::uint64_t> address = target_address(target);
    const auto [base, offset] = target_name(target).rsplit("+0x");
    std::string to = "elsewhere";
    if (const auto label = labels_.find(base.str());
        label != labels_.end() && !(address && entry.row.address))
      to = fmt::format(".Lline{}+0x0{}", label->second, is_hex(offset) ? offset.str() : "");
    if (address && addresses_.contains(*address)) {
      to = address_label(*address);
    } else if (address && entry.length > 0) {
      const auto distance = static_cast<std::int64_t>(*address - *entry.row.address);
      if (distance == static_cast<std::int32_t>(distance))
        to = fmt::format(".{:+}", distance - static_cast<int>(parts.prefixes.count(' ') > 0));
    }
    const bool wide = entry.length >= 5 && parts.is_jump();
    return fmt::format("{}{}{} {}", respell_prefixes(parts.prefixes), wide ? "{disp32} " : "",
                       parts.mnemonic.substr(0, parts.mnemonic.find(',')), to);
  }

  Draft& draft_;
  Spelling spelling_;
  std::size_t number_ = 0;
  std::set<std::uint64_t> addresses_;
  std::set<std::pair<std::size_t, std::uint64_t>> addresses_seen_;
  std::map<std::string, unsigned> labels_;  ///< With the line of each.
};

Dialect dialect_of(const std::vector<Stretch>& stretches) {
  for (const Stretch& stretch : stretches)
    for (const Entry& entry : stretch)
      if (const auto dialect = dialect_of_instruction(entry.row.instruction)) return *dialect;
  return Dialect::att;
}

}  // namespace

Program read_disassembly(const Text& text) {
  const std::vector<Stretch> stretches = outline(text);
  const Dialect dialect = dialect_of(stretches);
  Draft draft;
  draft.add(0, Role::other, dialect_directive(dialect));
  Writer writer(draft, dialect);
  for (const Stretch& stretch : stretches) writer.write(stretch);
  return assemble_draft(std::move(draft), text);
}

}  // namespace cyclecast::input
