#include "program/flow/symbol_search.h"

#include <llvm/Support/GlobPattern.h>

#include <algorithm>

#include "program/flow/names.h"
#include "support/error.h"

namespace cyclecast::flow {
namespace {

using llvm::StringRef;

/// The better matches come first.
enum class Match : std::uint8_t { symbol, full, no_parameters, no_namespaces, glob, none };

/// Demanglers disagree about spaces.
std::string without_spaces(StringRef text) {
  std::string squeezed = text.str();
  std::erase(squeezed, ' ');
  return squeezed;
}

/// C++ and Rust end a namespace with ::, Go with a dot, and .NET with a dot or one colon.
bool ends_namespace(char c) { return c == ':' || c == '.'; }

class WantedName {
 public:
  explicit WantedName(std::string_view wanted)
      : written_(StringRef(wanted).trim()),
        plain_(demangled(written_)),
        squeezed_(without_spaces(plain_)) {
    if (written_.find_first_of("*?[") == StringRef::npos) return;
    glob_ = llvm::expectedToOptional(llvm::GlobPattern::create(written_));
  }

  const std::string& plain() const { return plain_; }

  Match match_symbol(StringRef symbol) const {
    if (symbol == written_ && written_ != plain_) return Match::symbol;
    const std::string name = demangled(symbol);
    const Match literal = written_.starts_with("*") ? Match::none : match_name(name);
    if (literal != Match::none || !glob_) return literal;
    return glob_->match(symbol) || fits_glob(name) ? Match::glob : Match::none;
  }

  Match match_name(StringRef name) const {
    if (without_spaces(name) == squeezed_) return Match::full;
    const StringRef specialised = without_parameters(name);
    Match best = Match::none;
    for (StringRef part : {name, specialised, without_arguments(specialised)}) {
      // Mach-O puts an underscore before every name, which the user may or may not type.
      if (plain_.starts_with('_') && part == StringRef(plain_).drop_front())
        best = Match::no_namespaces;
      if (!part.consume_back(plain_)) continue;
      if (part.empty() || part.ends_with(" ")) return Match::no_parameters;
      if (ends_namespace(part.back()) || part == "_") best = Match::no_namespaces;
    }
    return best;
  }

 private:
  /// Removes the arguments of a template, and an ABI tag.
  static StringRef without_arguments(StringRef name) {
    return without_last_group(without_last_group(name, '<', '>'), '[', ']');
  }

  /// A glob may start after any namespace or a return type, but not inside a template's arguments.
  bool fits_glob(StringRef name) const {
    const StringRef specialised = without_parameters(name);
    const StringRef general = without_arguments(specialised);
    int depth = 0;
    for (std::size_t at = 0; at < specialised.size(); ++at) {
      const bool starts = at == 0 || ends_namespace(name[at - 1]) || name[at - 1] == ' ';
      if (starts && depth == 0 &&
          (glob_->match(specialised.substr(at)) || glob_->match(general.substr(at)) ||
           (written_.contains('(') && glob_->match(name.substr(at)))))
        return true;
      depth += (name[at] == '<') - (name[at] == '>');
    }
    return false;
  }

  StringRef written_;
  std::string plain_;
  std::string squeezed_;
  std::optional<llvm::GlobPattern> glob_;
};

bool may_name_function(const Symbol& symbol) {
  return symbol.kind <= SymbolKind::unsure && !symbol.name.empty();
}

std::string nearest_name(const Program& program, StringRef wanted) {
  constexpr unsigned farthest = 3;
  std::string nearest;
  unsigned least = farthest + 1;
  for (const Section& section : program) {
    for (const Symbol& symbol : section.symbols) {
      if (!may_name_function(symbol)) continue;
      const std::string name = demangled(symbol.name);
      const StringRef base = without_parameters(name);
      unsigned distance = base.contains_insensitive(without_parameters(wanted)) ? 2 : farthest + 1;
      for (const StringRef part : {base, base.rsplit("::").second, StringRef(symbol.name)})
        if (!part.empty())
          distance = std::min(distance, part.edit_distance(wanted, true, farthest));
      if (distance >= least) continue;
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

}  // namespace

bool answers_to(std::string_view name, std::string_view wanted) {
  return WantedName(wanted).match_name(name) != Match::none;
}

std::vector<FoundSymbol> find_symbols(const Program& program, std::string_view wanted,
                                      std::string_view file) {
  const WantedName name(wanted);
  std::vector<FoundSymbol> found;
  Match best = Match::glob;
  bool any_name = false;
  for (const Section& section : program) {
    for (const Symbol& symbol : section.symbols) {
      if (!may_name_function(symbol)) continue;
      any_name = true;
      const Match quality = name.match_symbol(symbol.name);
      if (quality < best) found.clear();
      best = std::min(best, quality);
      if (quality == best) found.push_back({&section, &symbol});
    }
  }
  if (!found.empty()) return found;
  if (!any_name)
    fail("{}: no function '{}': none here has a name; leave out --symbol", file, wanted);
  const std::string nearest = nearest_name(program, name.plain());
  fail("{}: no function '{}' is defined here{}", file, wanted,
       nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest));
}

}  // namespace cyclecast::flow
