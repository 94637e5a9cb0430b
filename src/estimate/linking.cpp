#include "estimate/linking.h"

#include <fmt/format.h>

#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// The earlier kind of definition wins.
enum class Precedence : std::uint8_t { own, strong, weak, executable, own_library, library, none };

struct Definition {
  FunctionIndex index;
  const flow::Module* home;
  const flow::Function* function;
  const flow::Export* symbol;
};

class Linker {
 public:
  explicit Linker(const Build& build) {
    FunctionIndex index = 0;
    for (const flow::Module& module : build) {
      for (const flow::Function& function : module.functions) {
        for (const flow::Export& symbol : function.exported)
          definitions_[symbol.name].push_back({index, &module, &function, &symbol});
        ++index;
      }
    }
  }

  struct Choice {
    std::optional<FunctionIndex> callee;
    std::string note;
  };

  /// Calls must come file by file.
  const Choice& choose(const flow::Module& caller, const std::string& symbol) {
    if (std::exchange(file_, &caller) != &caller) choices_.clear();
    const auto [known, is_new] = choices_.try_emplace(symbol);
    if (is_new) known->second = weigh(symbol);
    return known->second;
  }

 private:
  Precedence precedence_of(const Definition& definition, std::string_view version) const {
    const flow::Module& home = *definition.home;
    const flow::Export& symbol = *definition.symbol;
    if (version.empty() ? symbol.is_superseded
                        : !symbol.version.empty() && symbol.version != version)
      return Precedence::none;
    if (!home.is_linked) {
      if (symbol.is_weak) return Precedence::weak;
      return &home == file_ ? Precedence::own : Precedence::strong;
    }
    // The dynamic linker takes the first definition, weak or not, and the program's comes first.
    if (&home == file_) return Precedence::own_library;
    if (!home.is_executable) return Precedence::library;
    return file_->is_executable ? Precedence::none : Precedence::executable;
  }

  Choice weigh(const std::string& symbol) const {
    const std::string name = symbol.substr(0, symbol.find('@'));
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) return {};
    std::string version = name == symbol ? "" : symbol.substr(symbol.rfind('@') + 1);
    if (file_->wanted_versions.contains(name)) version = file_->wanted_versions.at(name);
    std::map<Precedence, std::vector<Definition>> ranked;
    for (const Definition& definition : found->second)
      ranked[precedence_of(definition, version)].push_back(definition);
    const auto& [precedence, best] = *ranked.begin();
    if (precedence == Precedence::none) return {};
    // Of several weak definitions, such as an inline function has, the linker keeps the first.
    if (precedence == Precedence::weak || best.front().index == best.back().index)
      return {best.front().index};
    const Definition largest = std::ranges::max(best, {}, [&](const Definition& definition) {
      std::size_t bytes = 0;
      for (const flow::Block& block : definition.function->blocks) bytes += block.code.size();
      return bytes;
    });
    return {largest.index, fmt::format("The call of {} is ambiguous, since {} files define it. The "
                                       "largest definition is counted, that of {}.",
                                       flow::demangled(name), best.size(), largest.home->name)};
  }

  std::map<std::string_view, std::vector<Definition>> definitions_;
  const flow::Module* file_ = nullptr;
  std::map<std::string, Choice> choices_;  ///< These hold for the callers in `file_`.
};

}  // namespace

CallGraph link_calls(const Build& build) {
  Linker linker(build);
  std::vector<std::vector<Call>> calls;
  for (const flow::Module& module : build) {
    const FunctionIndex first = calls.size();
    for (const flow::Function& function : module.functions) {
      std::vector<Call>& own = calls.emplace_back();
      for (flow::BlockIndex block = 0; block < function.blocks.size(); ++block) {
        for (const flow::Call& call : function.blocks[block].calls) {
          const Linker::Choice choice = call.callee ? Linker::Choice{first + *call.callee}
                                                    : linker.choose(module, call.symbol);
          own.push_back({block, &call, choice.callee, false, choice.note});
        }
      }
    }
  }

  flow::Graph graph(calls.size());
  for (FunctionIndex caller = 0; caller < calls.size(); ++caller)
    for (const Call& call : calls[caller])
      if (call.callee) graph.add_edge(caller, *call.callee);
  std::vector<flow::Component> components = flow::strong_components(graph);
  for (const flow::Component& component : components)
    for (const FunctionIndex member : component)
      for (Call& call : calls[member])
        call.is_recursive = call.callee && std::ranges::binary_search(component, *call.callee);
  return {std::move(calls), std::move(components)};
}

}  // namespace cyclecast::estimate
