// Every label gets a name of ours, since its own may be demangled, defined twice, or local to the
// label above it, as NASM's are. Jumps and calls to global names are left for the linker where the
// real assembler leaves them, so that they have the length that they have in the object file.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/assembly/assembly.h"

namespace cyclecast::input {
namespace {

/// MASM's @@, @B and @F become this numeric label.
constexpr StringRef anonymous = "987654";

bool is_local(StringRef name) {
  if (name.starts_with(".") || name.starts_with("$") || name.starts_with("@")) return true;
  if (is_decimal(name) || name.starts_with("LBB") || name.starts_with("Ltmp") ||
      name.starts_with("Lfunc_") || name.starts_with("loc_") || name.starts_with("L$"))
    return true;
  return name.starts_with("L") && is_decimal(name.ltrim("LFBECOV"));
}

bool is_plain(StringRef name) {
  return !name.empty() && std::ranges::all_of(name, is_name_character);
}

bool is_transfer(const Statement& statement) {
  return statement.role == Role::instruction && !statement.name.empty();
}

class Labels {
 public:
  explicit Labels(AssemblyState& state) : state_(state), statements_(state.draft.statements) {
    std::size_t scope = 0;
    for (std::size_t index = 0; index < statements_.size(); ++index) {
      Statement& statement = statements_[index];
      if (statement.role == Role::label) {
        statement.kind = kind_of(statement.name);
        scope += statement.kind != SymbolKind::label;
        definitions_[key(statement.name)].push_back(index);
      }
      scopes_.push_back(scope);
    }
  }

  std::string definition(std::size_t index) const {
    const std::string& name = statements_[index].name;
    if (name == "@@") return anonymous.str() + ":";
    if (is_decimal(name) || StringRef(name).contains('\\')) return name + ":";
    const bool keeps_name =
        is_plain(name) && !llvm::isDigit(name[0]) && name[0] != '$' && name[0] != '@' &&
        definitions_.at(key(name)).front() == index && !state_.globals.contains(name) &&
        name.find_first_of("@?") == std::string::npos && name != "." && !name.starts_with(".text");
    return fmt::format(".Lat{}:{}", index, keeps_name ? " " + name + ":" : "");
  }

  std::string target(std::size_t index) const {
    const Statement& jump = statements_[index];
    StringRef name = jump.name;
    if (has_word("@b @f", name)) return anonymous.str() + llvm::toLower(name[1]);
    if (name.contains('\\') ||
        (is_decimal(name.drop_back()) && StringRef("bf").contains(name.back()) &&
         definitions_.contains(name.drop_back().str())))
      return name.str();
    if (const auto label = find(name, index)) {
      const bool linked =
          state_.globals.contains(jump.name) &&
          (state_.draft.toolchain == Toolchain::llvm || InstructionText(jump.text).is_call());
      return linked ? "elsewhere" : fmt::format(".Lat{}", *label);
    }
    // What is left is an offset from here, from a label, or from the start of the code.
    const StringRef base = name.take_until([](char c) { return c == '+' || c == '-'; });
    const std::string offset = respell_numbers(name.substr(base.size()), Dialect::nasm);
    if (base.trim() == "." || base.trim() == "$") return fmt::format(".Lat{}{}", index, offset);
    if (const auto label = find(base.trim(), index)) return fmt::format(".Lat{}{}", *label, offset);
    if (const std::string number = respell_numbers(name, Dialect::nasm);
        is_decimal(number) && number.size() < 8)
      return ".text.0+" + number;
    return "elsewhere";
  }

 private:
  std::string key(StringRef name) const {
    return state_.spelling.dialect == Dialect::masm ? name.lower() : name.str();
  }

  SymbolKind kind_of(const std::string& name) const {
    if (const auto found = state_.declared.find(name); found != state_.declared.end())
      return found->second;
    if (state_.globals.contains(name) || name.starts_with("_Z") || name.ends_with(')') ||
        name.ends_with(']'))
      return SymbolKind::function;
    return is_local(name) ? SymbolKind::label : SymbolKind::unsure;
  }

  /// Returns the definition under the same function's name or, failing that, the nearest.
  std::optional<std::size_t> find(StringRef name, std::size_t from) const {
    auto found = definitions_.find(key(name));
    if (found == definitions_.end() && name.lower() != name)
      found = definitions_.find(name.lower());
    if (found == definitions_.end() || is_decimal(name)) return std::nullopt;
    const std::vector<std::size_t>& places = found->second;
    const auto after = std::ranges::upper_bound(places, from);
    if (after == places.begin()) return *after;
    const std::size_t before = *std::prev(after);
    return after != places.end() && scopes_[*after] == scopes_[from] &&
                   scopes_[before] != scopes_[from]
               ? *after
               : before;
  }

  const AssemblyState& state_;
  std::vector<Statement>& statements_;
  std::map<std::string, std::vector<std::size_t>> definitions_;
  std::vector<std::size_t> scopes_;
};

bool can_run_on(const Statement& instruction) {
  const std::string mnemonic = InstructionText(instruction.text).mnemonic;
  return !has_word("ret retq jmp jmpq ud2 hlt int3", mnemonic) && !mnemonic.starts_with("call");
}

/// A paste has no sections, so its constants lie among its functions. They are what follows a label
/// that nothing runs into or jumps to, if it holds no instruction and is not all `.byte` in a
/// function's place.
void drop_constants(AssemblyState& state) {
  std::vector<Statement>& statements = state.draft.statements;
  std::set<std::string> targets;
  for (const Statement& statement : statements)
    if (is_transfer(statement)) targets.insert(statement.name);
  const auto has_role = [](Role role) {
    return [role](const Statement& one) { return one.role == role; };
  };
  const bool any_instruction = std::ranges::any_of(statements, has_role(Role::instruction));
  bool reachable = false;
  for (auto first = statements.begin(); first != statements.end();) {
    const auto end = std::find_if(first + 1, statements.end(), has_role(Role::label));
    const bool bytes = std::none_of(first, end, [](const Statement& one) {
      return one.role == Role::data && !one.text.starts_with(".byte");
    });
    const bool names_constant = StringRef(first->name).ltrim('.').starts_with("LC") ||
                                first->name.starts_with(".L.") ||
                                state.spelling.dialect == Dialect::masm;
    const bool could_be_code = bytes && (!any_instruction || !names_constant);
    const bool data = first->role == Role::label && !reachable && !targets.contains(first->name) &&
                      !state.declared.contains(first->name) && !could_be_code &&
                      std::none_of(first, end, has_role(Role::instruction));
    for (auto statement = first; statement != end; ++statement) {
      if (statement->role == Role::instruction) reachable = can_run_on(*statement);
      if (data && (statement == first || statement->role == Role::data))
        *statement = {statement->line, Role::other};
    }
    first = end;
  }
}

}  // namespace

void resolve_labels(AssemblyState& state) {
  // In a whole file the constants stay where they are, so that all offsets are those of its object.
  if (!state.bytes_given && state.globals.empty()) drop_constants(state);
  const Labels labels(state);
  std::vector<Statement>& statements = state.draft.statements;
  for (std::size_t index = 0; index < statements.size() && !state.bytes_given; ++index) {
    Statement& statement = statements[index];
    if (statement.role == Role::label) statement.text = labels.definition(index);
    if (!is_transfer(statement)) continue;
    statement.text += " " + labels.target(index);
    if (StringRef(statement.name).ltrim(".$").ltrim().find_first_of("+-") == 0 ||
        statement.name == "." || statement.name == "$")
      statement.text.insert(0, fmt::format(".Lat{}: ", index));
  }
}

}  // namespace cyclecast::input
