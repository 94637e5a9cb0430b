// The three listings of .NET's code, and their instructions in a spelling that an assembler takes.
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "program/input/text/assembly/assembler.h"
#include "program/input/text/assembly/spelling.h"
#include "program/input/text/listings/layout.h"
#include "program/input/text/listings/writer.h"

namespace cyclecast::input {
namespace {

using enum Meaning;
using Operands = std::vector<std::string>;
/// For each shape of vector instruction so far, this is the first repair that assembles.
using Repairs = std::map<std::string, std::size_t>;

bool names_register(StringRef text) {
  bool found = false;
  replace_words(text, [&](StringRef word) {
    found |= is_register(word);
    return "";
  });
  return found;
}

std::string joined_instruction(const std::string& mnemonic, const Operands& operands) {
  return fmt::format("{} {}", mnemonic, fmt::join(operands, ", "));
}

/// Returns the operand as it is, and then with each smaller size that it could have.
Operands sizes_of(const std::string& operand) {
  Operands sizes{operand};
  if (const std::size_t open = operand.find('['); open != std::string::npos && open > 0)
    sizes.push_back(operand.substr(open));
  if (operand.starts_with("zmm") && is_register(operand.substr(0, 4)))
    sizes.push_back("y" + operand.substr(1));
  if (operand.size() > 3 && operand.substr(1, 2) == "mm" && llvm::isDigit(operand[3]))
    sizes.push_back("x" + operand.substr(1));
  if (!low_half(operand).empty()) sizes.push_back(low_half(operand));
  return sizes;
}

/// Returns what a vector instruction may stand for, the likeliest first. The JIT prints one size
/// for all registers, and leaves out a source that is also the destination.
std::vector<Operands> repairs_of(const Operands& written) {
  Operands doubled = written;
  doubled.insert(doubled.begin(), written.front().substr(0, written.front().find(' ')));
  std::vector<Operands> repairs;
  for (const Operands& operands : {written, doubled}) {
    repairs.push_back(operands);
    for (std::size_t index = operands.size(); index-- > 0;) {
      const Operands sizes = sizes_of(operands[index]);
      for (const std::string& size : std::span(sizes).subspan(1))
        repairs.emplace_back(operands)[index] = size;
    }
  }
  return repairs;
}

/// Instructions that differ only in their numbers and their addresses have one shape.
std::string shape_of(const std::string& mnemonic, const Operands& operands) {
  std::string shape = mnemonic;
  for (const StringRef operand : operands) {
    shape += ',';
    if (operand.contains('[') || operand.contains("mm") || operand.starts_with("k"))
      shape += operand.take_while([](char c) { return llvm::isAlpha(c) || c == ' ' || c == '['; })
                   .split('[')
                   .first;
    else
      shape += !is_register(operand) ? "0" : low_half(operand).empty() ? "e" : "r";
  }
  return shape;
}

bool assembles(const std::string& instruction) {
  const std::string respelt = respell(instruction, {Dialect::intel});
  const std::string directive = dialect_directive(Dialect::intel);
  return !assemble(std::array<std::string_view, 2>{directive, respelt}, Toolchain::gnu)
              .bad_statement;
}

void respell_integer(std::string& mnemonic, Operands& operands) {
  if (operands.size() != 2) return;
  if (operands[0].ends_with("dx:rax") || operands[0] == "edx:eax") {
    operands.erase(operands.begin());
    return;
  }
  // Writing the low half clears the rest, and saves a prefix.
  const std::string half = low_half(operands[0]);
  if (!half.empty() && mnemonic == "movzx") operands[0] = half;
  if (!half.empty() && mnemonic == "xor" && operands[0] == operands[1]) operands = {half, half};
  // A label as a value is its address.
  if (mnemonic == "lea" && operands[1].starts_with("G_M")) operands[1] = "[rip]";
  if (mnemonic == "mov" && StringRef(operands[1]).contains("offset ")) {
    mnemonic = "movabs";
    operands[1] = "0";
  }
}

/// Every address that has no register in it is relative to rip, however it is printed.
std::string with_relative_addresses(StringRef instruction) {
  const auto [before, rest] = instruction.split('[');
  std::size_t close = 0;
  for (int depth = 1; close < rest.size(); ++close) {
    depth += (rest[close] == '[') - (rest[close] == ']');
    if (depth == 0) break;
  }
  if (close >= rest.size()) return instruction.str();
  StringRef inside = rest.take_front(close);
  // A JitDump names the variable first, as in [V07 rbp-20H].
  if (inside.starts_with("V") || inside.starts_with("TEMP_"))
    if (const StringRef address = inside.split(' ').second; is_register(address.take_front(3)))
      inside = address;
  const bool is_name = inside.find_first_of(":(.") != StringRef::npos;
  const bool is_relative = !before.ends_with(":") && (is_name || !names_register(inside));
  // The name of a virtual method follows the address that it is called through.
  const InstructionText parts(instruction);
  const StringRef after = parts.is_call() || parts.is_jump() ? "" : rest.substr(close + 1);
  return (before + "[" + (is_relative ? "rip" : inside) + "]" + after).str();
}

/// The JIT often gives an operand the size of its type, and not that of its encoding.
std::string respell_jit(StringRef instruction, Repairs& known_repairs) {
  // A jump that leaves the method has a REX prefix, by which the unwinder knows an epilogue.
  const bool has_rex = instruction.consume_front("rex.") || instruction.consume_front("tail.");
  const InstructionText parts(instruction);
  if (parts.is_call() || parts.is_jump()) {
    const StringRef target =
        parts.operands.starts_with("gword") ? parts.operands.drop_front(10) : parts.operands;
    if (is_register(target)) return (has_rex ? "rex64 " : "") + instruction.str();
    if (!target.starts_with("[") && !target.starts_with("qword ptr")) return instruction.str();
    const std::string address =
        with_relative_addresses(parts.mnemonic + " " + target.substr(target.find('[')).str());
    return fmt::format("{}{} qword ptr {}", has_rex && !address.ends_with("[rip]") ? "rex64 " : "",
                       parts.mnemonic, address.substr(std::min(address.find('['), address.size())));
  }

  std::string mnemonic = parts.prefixes.str() + parts.mnemonic;
  const std::string text = with_relative_addresses(parts.operands);
  Operands operands;
  for (const StringRef operand : llvm::split(text, ','))
    operands.push_back(replace_words(operand.trim(), [](StringRef word) {
      // These are pointers to objects and into them.
      return word == "gword" || word == "bword" ? "qword" : word.str();
    }));
  if (!StringRef(text).contains("mm")) {
    respell_integer(mnemonic, operands);
    return joined_instruction(mnemonic, operands);
  }
  constexpr std::size_t most_shapes = 5000, most_operands = 5;
  if (operands.size() > most_operands) return instruction.str();
  const std::vector<Operands> repairs = repairs_of(operands);
  const auto [known, is_new] = known_repairs.try_emplace(shape_of(mnemonic, operands));
  if (is_new && known_repairs.size() <= most_shapes)
    known->second = std::ranges::find_if(repairs,
                                         [&](const Operands& repair) {
                                           return assembles(joined_instruction(mnemonic, repair));
                                         }) -
                    repairs.begin();
  return joined_instruction(mnemonic, repairs[known->second < repairs.size() ? known->second : 0]);
}

void add_jit_row(Repairs& repairs, Listing& listing, Row code) {
  constexpr unsigned longest_nop = 15, widest_alignment = 64;
  const InstructionText parts(code.instruction);
  std::vector<Entry>& entries = listing.entries();
  StringRef number = parts.operands.drop_until(llvm::isDigit);
  unsigned count = 0;
  number.consumeInteger(10, count);
  if (parts.mnemonic == "align" && code.bytes.empty() && count <= widest_alignment) {
    listing.skip(code.line);
    for (; count > 0; count -= std::min(count, longest_nop))
      listing.add({.line = code.line, .bytes = long_nop(std::min(count, longest_nop))});
    return;
  }
  // In the prologue, which has no labels, a loop is closed by "jne SHORT -5 instr".
  if (code.bytes.empty() && number == " instr" && count >= 2 && count - 1 <= entries.size()) {
    const std::string label = fmt::format(".Lprologue{}", code.line);
    entries[entries.size() + 1 - count].symbols.push_back({0, label, SymbolKind::label});
    code.instruction = listing.keep(parts.mnemonic + " SHORT " + label);
  } else if (code.bytes.empty()) {
    code.instruction = listing.keep(respell_jit(code.instruction, repairs));
  }
  Entry& entry = listing.add(std::move(code));
  entry.is_near_jump = parts.is_jump() && !parts.operands.starts_with_insensitive("short");
  if (parts.is_call() && parts.operands.contains(':'))
    entry.destination = parts.operands.starts_with("[") && parts.operands.ends_with("]")
                            ? parts.operands.drop_front().drop_back()
                            : parts.operands;
}

//   G_M000_IG02:                ;; offset=0x0002
//          0FAFC0               imul     eax, eax
//
// A JitDump lists a method's code several times, and only the last time with its final encodings.
Layout dotnet_layout() {
  return {
      .clue = R"(^G_M\d+_IG\d+:|^\*+ START compiling )",
      .rules = {{foreign, "^; Emitting .* for .*([^X]64|[Xx]86|ARM|Arm|RISC)"},
                {heading, R"(^; (Assembly listing for method|Method) (?P<name>.*?\)|.*)(:|$))"},
                {heading, R"(^\*+ START compiling (?P<name>\S*\)))"},
                {start, R"(^(?P<label>G_M\d+_IG01):)"},
                {resume,
                 R"(^(?P<label>G_M\d+_IG\d+):(.* offs(et)? ?= ?(0x)?(?P<offset>[[:xdigit:]]+))?)"},
                {note, R"(^;; size=(?P<size>\d+))"},
                {stop, R"(^; Total bytes of code:? (?P<total>\d+)|^\*{4}|^Unwind Info)"},
                {note, R"(^(;|RWD\d|d[bwdq]\s))"},
                {row,
                 R"(^(IN\w{4}: \w{6} +|\[ .*?\] *)?(?P<bytes>([0-9A-F]{2})+ +)?(?P<text>[^;]+))"}},
      .add_row = std::bind_front(add_jit_row, Repairs()),
      .final_listing = "After end code gen",
      .starts_in_code = false};
}

// BenchmarkDotNet's diagnoser prints every number in hex, with nothing to say so.
void add_benchmark_row(Listing& listing, Row code) {
  const InstructionText parts(code.instruction);
  listing.next().is_near_jump = parts.operands.contains("near ptr");
  const auto in_hex = [](StringRef word) {
    return llvm::isDigit(word[0]) && is_hex(word) ? "0x" + word.str() : word.str();
  };
  if (parts.direct_target().empty())
    code.instruction =
        listing.keep(parts.operands.contains("offset ")
                         ? "movabs " + parts.operands.split(',').first.str() + ", 0"
                         : replace_words(with_relative_addresses(code.instruction), in_hex));
  listing.add(std::move(code));
}

Layout benchmark_dotnet_layout() {
  return {R"(^M\d+_L\d+:$|^; Total bytes of code)",
          {{start, "^; Total bytes of code"},
           {heading, R"(^; (?P<name>\S+\.[^;=]*\))$)"},
           {note, R"(^(?P<label>M\d+_L\d+):$)"},
           {row, "^(?P<text>[^;#][^;]*)"}},
          add_benchmark_row};
}

//   Demo.Square(Int32, Int32)
//       L0000: mov eax, ecx
void add_sharplab_row(Listing& listing, Row code) {
  const InstructionText parts(code.instruction);
  StringRef target = parts.direct_target();
  const bool has_label = target.size() > 4 && target.consume_front("L") && is_hex(target);
  const bool has_lost_target = !has_label && parts.operands.starts_with("short");
  if (has_label || target.empty())
    code.instruction = listing.keep(has_label ? parts.mnemonic + " 0x" + target.str()
                                              : with_relative_addresses(code.instruction));
  const unsigned line = listing.add(std::move(code)).row.line;
  if (has_lost_target) listing.report_damage(line, "the target of this jump is garbled");
}

Layout sharplab_layout() {
  return {.clue = "^; .*CLR .* on (x86|x64|amd64)",
          .rules = {{row, "^L(?P<address>[[:xdigit:]]{4,}): *(?P<text>[a-z][^;/]*)"},
                    {foreign, "^;.*CLR.* on x86"},
                    {heading, R"(^(?P<name>[^;\s]*[\[<(].*\))$)"}},
          .add_row = add_sharplab_row,
          .has_distinct_rows = true,
          .has_shortest_encodings = true};
}

}  // namespace

extern const TextFormat dotnet_format = format_of<dotnet_layout>("dotnet");
extern const TextFormat benchmark_dotnet_format =
    format_of<benchmark_dotnet_layout>("benchmarkdotnet");
extern const TextFormat sharplab_format = format_of<sharplab_layout>("sharplab");

}  // namespace cyclecast::input
