#include "input/text/listings/dotnet_spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "input/text/assembly/assembler.h"
#include "input/text/assembly/spelling.h"

namespace cyclecast::input {
namespace {

using Operands = std::vector<std::string>;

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

}  // namespace

std::string with_relative_addresses(StringRef instruction) {
  const auto [before, rest] = instruction.split('[');
  std::size_t close = 0;
  for (int depth = 1; close < rest.size(); ++close) {
    depth += (rest[close] == '[') - (rest[close] == ']');
    if (depth == 0) break;
  }
  if (close >= rest.size()) return instruction.str();
  const StringRef inside = rest.take_front(close);
  const bool is_name = inside.find_first_of(":(.") != StringRef::npos;
  const bool is_relative = !before.ends_with(":") && (is_name || !names_register(inside));
  // The name of a virtual method follows the address that it is called through.
  const InstructionText parts(instruction);
  const StringRef after = parts.is_call() || parts.is_jump() ? "" : rest.substr(close + 1);
  return (before + "[" + (is_relative ? "rip" : inside) + "]" + after).str();
}

std::string DotNetSpelling::respell(StringRef instruction) {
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
  const auto [known, is_new] = repairs_.try_emplace(shape_of(mnemonic, operands));
  if (is_new && repairs_.size() <= most_shapes)
    known->second = std::ranges::find_if(repairs,
                                         [&](const Operands& repair) {
                                           return assembles(joined_instruction(mnemonic, repair));
                                         }) -
                    repairs.begin();
  return joined_instruction(mnemonic, repairs[known->second < repairs.size() ? known->second : 0]);
}

}  // namespace cyclecast::input
